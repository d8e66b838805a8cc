import { join } from 'node:path';
import { COUNTER_GAME, folderWith, PING_LOG } from '../plan/experiment/experiment.fixture.ts';
import { runExperiment } from './run.ts';

export const SHORT = { duration: '2s', warmup: '500ms', gameOptions: { entities: 4 } };
export const COUNTER = { game: 'counter.ts', duration: '1s', warmup: 0 };

/** Runs an experiment in `sim`, beside `counter.ts` and `ping.txt`, into a folder of its own. */
export async function ran(settings, options = {}) {
  const baseDir = folderWith({ 'counter.ts': COUNTER_GAME, 'ping.txt': PING_LOG });
  const conclusion = await runExperiment(settings, {
    baseDir,
    out: join(baseDir, 'run'),
    workers: 1,
    ...options,
  });
  const { stored, overview } = conclusion;
  return { ...conclusion, ...stored.results(), dir: stored.dir, rows: overview.rows, verdict: overview.verdict };
}
