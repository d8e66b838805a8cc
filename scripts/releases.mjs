// The releases whose promises still hold, each built from git history with its own dependencies, outside the checkout.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { cacheFolder, root } from './set-up.mjs';

/** Add each release's commit here. */
export const RELEASES = ['bfe78f86f0bc1b4f2d2434c5b911db366366c3e9'];

/** The folder of a release, built on the first call. */
export async function builtRelease(commit) {
  const folder = cacheFolder(join('releases', commit));
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    await execa({ cwd: root, encoding: 'buffer' })`git archive ${commit}`.pipe`tar -x -C ${scratch}`;
    await execa({ cwd: scratch })`npm ci --prefix ${scratch} --include=dev --prefer-offline --no-audit --no-fund`;
    renameSync(scratch, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}
