import { statSync } from 'node:fs';
import { type Results, resultsSchema } from '../../reports/index.ts';
import { InputError } from '../exit.ts';
import { openRun } from './run-folder.ts';
import { readStored } from './stored-json.ts';

/** Reads a run's folder, or a copy of its `results.json` under any name. */
export function readResults(path: string): Results {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return openRun(path).results();
  const results = readStored(path, resultsSchema);
  if (results) return results;
  throw new InputError(
    `${path} does not exist. Name a folder that \`zerolag run\` wrote, or a copy of its results.json.`,
  );
}
