import { expect } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

export const example = (name) => packagePath('examples', `${name}.yaml`);

/** Each further worker would compile the lab again, and other tests have the other cores. */
export const ONE_WORKER = ['--workers', '1'];

/** Runs an example, whose own thresholds must hold. It gives a metric in each cell: of all players, or of one. */
export async function answerOf(name, ...args) {
  const dir = folderWith();
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', example(name), '--out', 'run', ...ONE_WORKER, ...args);
  expect(exitCode, stdout + stderr).toBe(0);
  const { cells } = resultsIn(dir, 'run');
  const reader = (part) => (metric, player) => cells.map((cell) => (cell.players[player] ?? cell)[part][metric]);
  return Object.assign(reader('metrics'), { intervals: reader('intervals') });
}
