import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cleanup } from '../../lab/host/cleanup.ts';
import { packagePath } from '../../lab/package-root.ts';
import type { Cell } from '../../reports/index.ts';
import { scratchRun } from '../browser/scratch-run.ts';

/** Each kind of Worker, and each way for a task to start, that the throttle must reach. */
export const JOBS = 'classic:js classic:wasm classic:timer classic:fetch module:js nested:js blob:wasm data:js';
/** About 20 ms of work. */
const ROUNDS = 15_000_000;

/** One player's match. `times` has what each of `jobs` took by the page's clock, in ms. */
export function playWorkers(
  jobs: string,
  slowdown: number,
  duration: string,
): Promise<{ cell: Cell; times: Record<string, number[]> }> {
  return Cleanup.after(async (cleanup) => {
    const out = await cleanup.folder();
    const settings = {
      runner: 'browser' as const,
      game: { server: 'node site.js', url: 'http://localhost:$PORT/' },
      script: 'script.js',
      gameOptions: { jobs, rounds: ROUNDS, out },
      players: 1,
      device: { slowdown },
      warmup: '200ms',
      duration,
    };
    const [cell] = await scratchRun(settings, { baseDir: packagePath('dist/bench/page-workers') });
    if (cell.status === 'failed') throw new Error(cell.reasons.join('\n'));
    return { cell, times: JSON.parse(readFileSync(join(out, 'times.json'), 'utf8')) };
  });
}
