import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../../lab/package-root.ts';

/** The first run builds the guest, and each of two boots may use all of its time. */
export const BUILD_AND_RUN_MS = 4_740_000;
const GUEST_FAILED = 125;

/** Runs a command where Docker and netem work, in a folder with only these files. A guest that fails is booted once more. */
export async function withDocker(cwd, files, command) {
  const attempt = () => {
    for (const name of readdirSync(cwd)) rmSync(join(cwd, name), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    return execa(packagePath('test/system/guest/with-docker'), command, { cwd, all: true, reject: false });
  };
  const first = await attempt();
  if (first.exitCode !== GUEST_FAILED) return first;
  console.warn(`The guest failed, and is booted again:\n${first.all}`);
  return attempt();
}
