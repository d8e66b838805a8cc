// How long `zerolag --help` takes against a Node that does nothing. They take turns.
import { spawnSync } from 'node:child_process';
import { median } from 'd3-array';
import { packagePath } from '../lab/package-root.ts';
import { checkBound } from './engine/bound.ts';

const ROUNDS = 21;

/** With an empty environment, since extra certificates or options would slow both and flatter the ratio. */
function timeOf(...args: string[]): number {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env: {} });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return performance.now() - began;
}

const rounds = Array.from({ length: ROUNDS }, () => ({
  bare: timeOf('-e', '0'),
  help: timeOf(packagePath('dist/lab/cli/main.js'), '--help'),
}));
const ratio = median(rounds, ({ help, bare }) => help / bare) as number;
checkBound('zerolag --help ÷ node -e 0', ratio, 'at most', 3);
