import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../exit.ts';
import { CellFolder } from './cell-folder.ts';
import { REPORT, RUNS } from './claim-folder.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { RESULTS } from './results-file.ts';

/** Why the cells of a stored run cannot be part of this one; null if they can. The name and thresholds may differ. */
function obstacle(stored: Manifest, wanted: Manifest): string | null {
  if (stored.header.version !== wanted.header.version) return `was made by release ${stored.header.version}`;
  if (stored.fingerprint !== wanted.fingerprint) return 'has other settings, or another game or recording';
  if (!isDeepStrictEqual(stored.cells, wanted.cells)) return 'has other cells, from another --shard or --cell';
  return null;
}

function newestAlike(wanted: Manifest): { dir: string; stored: Manifest } | undefined {
  const alike = (existsSync(RUNS) ? readdirSync(RUNS) : []).flatMap((name) => {
    const dir = join(RUNS, name);
    try {
      const stored = readManifest(dir);
      return stored && obstacle(stored, wanted) === null ? [{ dir, stored }] : [];
    } catch {
      return [];
    }
  });
  return alike
    .sort((one, other) => one.stored.header.timing.started.localeCompare(other.stored.header.timing.started))
    .at(-1);
}

/** The run to go on with; undefined if `out` has none yet, so that a job can always be started with `--resume`. */
export function findEarlier(out: string | undefined, wanted: Manifest): { dir: string; stored: Manifest } | undefined {
  if (out === undefined) {
    const found = newestAlike(wanted);
    if (found) return found;
    throw new InputError(
      `--resume: ${RUNS}/ has no run of this experiment. Name its folder with --out, or start anew.`,
    );
  }
  const stored = readManifest(out);
  const why = stored && obstacle(stored, wanted);
  if (why) {
    const command = `zerolag ${stored.header.command.join(' ')}`;
    throw new InputError(
      `--resume: The run in ${out} (${command}) ${why}. Restore that, or name another folder with --out.`,
    );
  }
  return stored ? { dir: out, stored } : undefined;
}

/** A cell that failed or was invalid is played again: the cause may have been the host's. */
export function isSettled(dir: string, id: string): boolean {
  const status = new CellFolder(dir, id).cell()?.status;
  return status === 'ok' || status === 'desync';
}

/** They would be out of date if this attempt is killed too. */
export function dropConclusions(dir: string): void {
  for (const name of [RESULTS, REPORT]) rmSync(join(dir, name), { force: true });
}
