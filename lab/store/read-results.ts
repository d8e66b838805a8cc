import { statSync } from 'node:fs';
import { type Results, resultsSchema } from '../../reports/index.ts';
import { InputError } from '../exit.ts';
import { openRun } from './run-folder.ts';
import { readStored } from './stored-json.ts';

/** For results that a program hands over, which may have been stored by an earlier release or put together by hand. */
function checkedResults(results: unknown): Results {
  const { data, error } = resultsSchema.safeParse(results);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`The results are damaged (${path.join('.') || 'the whole'}: ${message}).`);
}

/** Reads a run's folder, or a copy of its `results.json` under any name. */
export function readResults(path: string): Results {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return openRun(path).results();
  const results = readStored(path, resultsSchema);
  if (results) return results;
  throw new InputError(
    `${path} does not exist. Name a folder that \`zerolag run\` wrote, or a copy of its results.json.`,
  );
}

export function resultsOf(run: string | Results): Results {
  return typeof run === 'string' ? readResults(run) : checkedResults(run);
}
