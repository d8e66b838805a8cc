import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../exit.ts';
import { slugOf } from '../plan/experiment/matrix.ts';
import { MANIFEST } from './manifest.ts';
import { RESULTS } from './results-file.ts';

export const RUNS = 'runs';
export const REPORT = 'report.html';

/** The manifest is last, so that a removal that is cut short still leaves a folder known as a run's. */
const OWN_NAMES = [REPORT, RESULTS, 'cells', 'inputs', MANIFEST];

function refusal(dir: string, error: unknown): InputError {
  return new InputError(`${dir} cannot hold the run (${(error as Error).message}). Name another folder with --out.`);
}

/** Makes a new folder under `runs/`, such as `runs/latency-matrix-2025-01-31T09-30-00`. */
export function freshFolder(name: string): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  const stem = join(RUNS, `${slugOf(name).slice(0, 60).toLowerCase() || 'run'}-${time}`);
  try {
    for (let attempt = 1; ; attempt++) {
      const dir = attempt === 1 ? stem : `${stem}-${attempt}`;
      if (mkdirSync(dir, { recursive: true }) !== undefined) return dir;
    }
  } catch (error) {
    throw refusal(stem, error);
  }
}

/** Throws `InputError` if a run in `dir` would replace something that it may not. It changes nothing. */
export function checkFolder(dir: string, overwrite: boolean): void {
  let taken: string[];
  try {
    taken = existsSync(dir) ? readdirSync(dir).filter((name) => OWN_NAMES.includes(name)) : [];
  } catch (error) {
    throw refusal(dir, error);
  }
  if (taken.length === 0) return;
  if (!taken.includes(MANIFEST) && !taken.includes(RESULTS)) {
    throw new InputError(
      `${dir} is not a run's folder, and a run would replace its ${taken[0]}. Name another with --out.`,
    );
  }
  if (!overwrite) {
    const resume = taken.includes(MANIFEST) ? ', complete it with `zerolag run --resume`' : '';
    throw new InputError(
      `${dir} holds an earlier run. Name another folder with --out${resume}, or replace it with --overwrite.`,
    );
  }
}

/** Makes `dir` ready for a new run. `overwrite` removes an earlier run's files, and no others. */
export function claimFolder(dir: string, overwrite: boolean): void {
  checkFolder(dir, overwrite);
  try {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
    for (const name of OWN_NAMES) rmSync(join(dir, name), { recursive: true, force: true });
  } catch (error) {
    throw refusal(dir, error);
  }
}
