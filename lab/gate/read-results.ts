import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { RESULTS_FORMAT, type Results, resultsSchema } from '../../reports/results/index.ts';
import { InputError } from '../exit.ts';

const REMEDY = 'Name a folder that `zerolag run --out` wrote, or a copy of its results.json.';

function parse(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new InputError(`${file} cannot be read as results: ${(error as Error).message}. ${REMEDY}`);
  }
}

/** Reads a run folder's `results.json`, or such a file alone under any name. */
export function readResults(path: string): Results {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new InputError(`${path} does not exist. ${REMEDY}`);
  const file = found.isDirectory() ? join(path, 'results.json') : path;
  const stored = parse(file);
  const format = (stored as { format?: unknown } | null)?.format;
  if (typeof format === 'number' && format > RESULTS_FORMAT) {
    throw new InputError(`${file} has format ${format}, which a later release wrote. Upgrade zerolag-lab to read it.`);
  }
  const parsed = resultsSchema.safeParse(stored);
  if (parsed.success) return parsed.data;
  const [{ path: where, message }] = parsed.error.issues;
  throw new InputError(`${file} is not a run's results (${where.join('.') || 'the file'}: ${message}). ${REMEDY}`);
}
