import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { Cleanup } from '../host/cleanup.ts';
import { crashedMatch, type MeasuringRunner, type PlayedMatch } from '../measure/played-match.ts';
import { packagePath } from '../package-root.ts';
import type { LoadedGame } from '../plan/experiment/inputs.ts';
import { bundleMappedGame, writeMappedGame } from '../plan/games/index.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import { createPulse, watchPulse } from './pulse.ts';
import type { SimTask } from './sim-worker.ts';

/** No step runs while a match is being measured, which takes longer for a long match. */
function patienceFor({ settings }: MatchPlan): number {
  return 10_000 + (settings.endStep / settings.stepRate) * settings.players * 25;
}

/**
 * Plays and measures matches on worker threads. A game that hangs, or ends its thread, fails only that match.
 * The `loaded` games are played as they were loaded, and any other is bundled once.
 */
export function openSimPool(workers: number, loaded: ReadonlyMap<string, LoadedGame> = new Map()): MeasuringRunner {
  const cleanup = new Cleanup();
  const gameUrls = new Map<string, Promise<string>>();
  const pool = new Tinypool({
    filename: pathToFileURL(packagePath('dist/lab/run/sim-worker.js')).href,
    minThreads: 0,
    maxThreads: workers,
    // An idle worker keeps its compiled game.
    idleTimeout: 600_000,
  });
  // A worker that dies between matches has lost nothing, and the pool replaces it.
  pool.on('error', () => {});

  async function writeGame(path: string): Promise<string> {
    const known = [...loaded.values()].find((game) => game.path === path);
    const file = await writeMappedGame(known?.mappedBundle ?? (await bundleMappedGame(path)), cleanup);
    return pathToFileURL(file).href;
  }

  async function play(plan: MatchPlan, signal?: AbortSignal): Promise<PlayedMatch> {
    const pulse = createPulse();
    const gameUrl = gameUrls.get(plan.game) ?? writeGame(plan.game);
    gameUrls.set(plan.game, gameUrl);
    const ending = new AbortController();
    const interrupt = (): void => ending.abort('The run was interrupted.');
    signal?.addEventListener('abort', interrupt);
    const stopWatching = watchPulse(pulse, patienceFor(plan), (reason) => ending.abort(reason));
    try {
      const task: SimTask = { plan, gameUrl: await gameUrl, pulse };
      return await pool.run(task, { signal: ending.signal });
    } catch (error) {
      return crashedMatch(plan, ending.signal.aborted ? ending.signal.reason : error);
    } finally {
      stopWatching();
      signal?.removeEventListener('abort', interrupt);
    }
  }

  // A second match for each worker waits in the pool, so that none rests while this thread stores a result.
  return { name: 'sim', capacity: 2 * workers, play, close: () => pool.destroy().finally(cleanup.close) };
}
