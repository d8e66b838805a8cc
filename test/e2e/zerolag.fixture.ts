import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';

export const MAIN = packagePath('dist/lab/cli/main.js');

/** Starts `zerolag` in a folder, as the leader of its own process group, as a shell would. */
export function zerolag(cwd, ...args) {
  const child = execa('node', [MAIN, ...args], { cwd, reject: false, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

export function resultsIn(...dir) {
  return JSON.parse(readFileSync(join(...dir, 'results.json'), 'utf8'));
}

export function storedCellCount(...dir) {
  const cells = join(...dir, 'cells');
  return existsSync(cells) ? readdirSync(cells).filter((id) => existsSync(join(cells, id, 'cell.json'))).length : 0;
}

export function untilStored(count, ...dir) {
  return vi.waitUntil(() => storedCellCount(...dir) >= count, { timeout: 120_000, interval: 10 });
}

/** Runs lines of bash in which `zerolag` and `npx zerolag` are this build, as when a user pastes a printed command. */
export function inShell(cwd, lines, env = {}) {
  const script = `zerolag() { node "$MAIN" "$@"; }\nnpx() { "$@"; }\n${lines}`;
  return execa('bash', ['-eo', 'pipefail', '-c', script], { cwd, reject: false, env: { MAIN, ...env } });
}

export function printedCommand(output) {
  return /\$ (zerolag .*)/.exec(output)[1];
}
