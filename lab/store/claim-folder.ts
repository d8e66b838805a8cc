import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../exit.ts';
import type { Cleanup } from '../host/cleanup.ts';
import { makeOwnedFolder, ownedFolders, removeAbandoned, removeFolder } from '../host/owned-folders.ts';
import { slugOf } from '../plan/experiment/matrix.ts';
import { MANIFEST } from './manifest.ts';
import { RESULTS } from './results-file.ts';

export const RUNS = 'runs';
export const REPORT = 'report.html';

/** The manifest is last, so that a removal that is cut short still leaves a folder known as a run's. */
const OWN_NAMES = [REPORT, RESULTS, 'cells', 'inputs', MANIFEST];

/** Begins the name of an empty folder that a run keeps in its own while it lasts. */
const IN_USE = '.running';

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

function refuseIfInUse(dir: string, own?: string): void {
  const other = ownedFolders(dir, IN_USE).find(({ path, isInUse }) => isInUse && path !== own);
  if (!other) return;
  throw new InputError(
    `${dir} is in use by process ${other.pid}. Wait for it, or name another folder with --out. If that is no run, remove ${other.path}.`,
  );
}

/** Keeps other runs on this machine out of `dir` until `cleanup`. Throws `InputError` if one is in it. */
export function holdFolder(dir: string, cleanup: Cleanup): void {
  let own: string;
  try {
    mkdirSync(dir, { recursive: true });
    removeAbandoned(dir, IN_USE);
    own = makeOwnedFolder(dir, IN_USE);
  } catch (error) {
    throw refusal(dir, error);
  }
  cleanup.defer(own, () => removeFolder(own));
  // Each looks only after it has left its own mark, so two that start at once cannot miss each other.
  refuseIfInUse(dir, own);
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
  refuseIfInUse(dir);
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

/** Makes `dir` ready for a new run, and holds it. `overwrite` removes an earlier run's files, and no others. */
export function claimFolder(dir: string, overwrite: boolean, cleanup: Cleanup): void {
  checkFolder(dir, overwrite);
  holdFolder(dir, cleanup);
  try {
    for (const name of OWN_NAMES) rmSync(join(dir, name), { recursive: true, force: true });
  } catch (error) {
    throw refusal(dir, error);
  }
}
