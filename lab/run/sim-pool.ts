import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { crashedMatch, type MeasuringRunner, type PlayedMatch } from '../measure/played-match.ts';
import { packagePath } from '../package-root.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import { createPulse, watchPulse } from './pulse.ts';
import type { SimTask } from './sim-worker.ts';

/** No step runs while a match is being measured, which takes longer for a long match. */
function patienceFor({ settings }: MatchPlan): number {
  return 10_000 + (settings.endStep / settings.stepRate) * settings.players * 25;
}

/** Plays and measures matches on worker threads. A game that hangs, or ends its thread, fails only that match. */
export function openSimPool(workers: number): MeasuringRunner {
  const pool = new Tinypool({
    filename: pathToFileURL(packagePath('dist/lab/run/sim-worker.js')).href,
    minThreads: 0,
    maxThreads: workers,
    // An idle worker keeps its compiled game.
    idleTimeout: 600_000,
  });
  // A worker that dies between matches has lost nothing, and the pool replaces it.
  pool.on('error', () => {});

  async function play(plan: MatchPlan, signal?: AbortSignal): Promise<PlayedMatch> {
    const task: SimTask = { plan, pulse: createPulse() };
    const ending = new AbortController();
    const interrupt = (): void => ending.abort('The run was interrupted.');
    signal?.addEventListener('abort', interrupt);
    const stopWatching = watchPulse(task.pulse, patienceFor(plan), (reason) => ending.abort(reason));
    try {
      return await pool.run(task, { signal: ending.signal });
    } catch (error) {
      return crashedMatch(plan, ending.signal.aborted ? ending.signal.reason : error);
    } finally {
      stopWatching();
      signal?.removeEventListener('abort', interrupt);
    }
  }

  return { name: 'sim', capacity: workers, play, close: () => pool.destroy() };
}
