import { availableParallelism } from 'node:os';
import { group } from 'd3-array';
import type { GameModule } from '../../engine/internal.ts';
import { InputError } from '../exit.ts';
import { Cleanup } from '../host/cleanup.ts';
import { measureForeignMatch } from '../measure/foreign/measure-match.ts';
import { measureNativeMatch } from '../measure/foreign/native-match.ts';
import type { MatchMeasurement } from '../measure/index.ts';
import { type MeasuringRunner, type PlayedMatch, playedMatch, playUndisturbed } from '../measure/played-match.ts';
import type { Experiment } from '../plan/experiment/experiment.ts';
import { loadGame } from '../plan/games/index.ts';
import type { MatchPlan, Plan, RunnerName } from '../plan/match-plan.ts';
import type { GuestOptions, Runner } from '../runners/runner.ts';
import { openSimPool } from './sim-pool.ts';

export interface RunnerOptions extends GuestOptions {
  /** The most matches at once. By default `sim` takes every core, and the others what the host can bear. */
  readonly workers?: number;
  /** Records a `.cpuprofile` of each player's Worker. */
  readonly profile?: boolean;
  /** Ends the work early. A run then writes results and a report of the cells that had finished. */
  readonly signal?: AbortSignal;
}

export function checkWorkers(workers = 1): void {
  if (!Number.isInteger(workers) || workers < 1 || workers > 256) {
    throw new InputError('--workers: Write a whole number from 1 to 256.');
  }
}

/** Measures a real-time runner's matches, and plays again those that the host disturbed. */
export function measuring(runner: Runner, workers = runner.capacity): MeasuringRunner {
  const games = new Map<string, GameModule>();
  const play = (plan: MatchPlan, signal?: AbortSignal): Promise<PlayedMatch> =>
    playUndisturbed(plan, signal, async () => {
      const game = games.get(plan.game) ?? (await loadGame(plan.game));
      games.set(plan.game, game);
      return playedMatch(plan, await runner.play(plan, signal), game, runner.name);
    });
  return { ...runner, capacity: Math.min(workers, runner.capacity), play };
}

/** The same for a game on another netcode, whose matches leave no replay. */
function measuringBy<Played extends Plan, Result>(
  measure: (plan: Played, record: Result) => MatchMeasurement,
  runner: Runner<Played, Result>,
): MeasuringRunner {
  const play = (plan: Played, signal?: AbortSignal): Promise<PlayedMatch> =>
    playUndisturbed(plan, signal, async () => ({
      measurement: measure(plan, await runner.play(plan, signal)),
      replay: null,
      record: null,
    }));
  return { ...runner, play };
}

/** Plans for which this is the same can share a runner. */
const needsOf = (plan: Plan): string => (plan.kind === 'native' ? `native ${plan.game.image}` : plan.kind);

async function openAlike(
  name: Exclude<RunnerName, 'sim'>,
  alike: readonly Plan[],
  { workers, profile, signal, host, onInvitation }: RunnerOptions,
): Promise<MeasuringRunner> {
  // Loaded on demand, so that a run in `sim` starts without Playwright and gRPC.
  const live = await import('../runners/live/index.ts');
  if (alike.every((plan) => plan.kind === 'native')) {
    return measuringBy(measureNativeMatch, await live.openNativeRunner(name, alike, signal));
  }
  if (alike.every((plan) => plan.kind === 'foreign')) {
    return measuringBy(measureForeignMatch, await live.openForeignRunner(name, alike, signal));
  }
  return measuring(await live.openRunner(name, alike as MatchPlan[], { profile, signal, host, onInvitation }), workers);
}

async function openLive(
  name: Exclude<RunnerName, 'sim'>,
  plans: () => Promise<Plan[]>,
  options: RunnerOptions,
): Promise<MeasuringRunner> {
  const groups = group(await plans(), needsOf);
  if (options.profile && !groups.has('zerolag')) {
    throw new InputError(
      "--profile records ZeroLag's Worker, which a game on another netcode does not have. Remove it.",
    );
  }
  if (groups.size === 1) return openAlike(name, [...groups.values()][0], options);
  return Cleanup.onFailure(async (cleanup) => {
    const runners = new Map<string, MeasuringRunner>();
    for (const [needs, alike] of groups) {
      runners.set(needs, await cleanup.keep(`the ${name} runner`, openAlike(name, alike, options)));
    }
    const { score, browser } = [...runners.values()].find((runner) => runner.browser) ?? {};
    const play: MeasuringRunner['play'] = (plan, signal) =>
      (runners.get(needsOf(plan)) as MeasuringRunner).play(plan, signal);
    // Games that are set side by side each have the host to themselves.
    return { name, capacity: 1, score, browser, play, close: cleanup.close };
  });
}

/** Opens every runner that the cells need before any is used, so that a missing prerequisite wastes no time. */
export function withRunners<T>(
  experiment: Experiment,
  cells: Experiment['cells'],
  options: RunnerOptions,
  use: (runners: ReadonlyMap<RunnerName, MeasuringRunner>) => Promise<T>,
): Promise<T> {
  const runners = new Map<RunnerName, MeasuringRunner>();
  return Cleanup.after(async (cleanup) => {
    for (const name of new Set(cells.map(({ runner }) => runner))) {
      const own = cells.filter(({ runner }) => runner === name);
      const plans = (): Promise<Plan[]> =>
        Promise.all(own.map(async ({ index }) => (await experiment.cell(index)).planOfAnyKind(0)));
      const opening =
        name === 'sim'
          ? openSimPool(options.workers ?? availableParallelism(), experiment.games)
          : openLive(name, plans, options);
      runners.set(name, await cleanup.keep(`the ${name} runner`, opening));
    }
    return use(runners);
  });
}
