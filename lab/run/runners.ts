import { availableParallelism } from 'node:os';
import type { GameModule } from '../../engine/internal.ts';
import { InputError } from '../exit.ts';
import { Cleanup } from '../host/cleanup.ts';
import { measureForeignMatch } from '../measure/foreign/measure-match.ts';
import { type MeasuringRunner, type PlayedMatch, playedMatch, playUndisturbed } from '../measure/played-match.ts';
import type { Experiment } from '../plan/experiment/experiment.ts';
import { loadGame } from '../plan/games/index.ts';
import type { ForeignPlan, MatchPlan, Plan, RunnerName } from '../plan/match-plan.ts';
import type { GuestOptions } from '../runners/live/guest-runner.ts';
import type { Runner } from '../runners/runner.ts';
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

async function openLive(
  name: Exclude<RunnerName, 'sim'>,
  plans: () => Promise<Plan[]>,
  options: RunnerOptions,
): Promise<MeasuringRunner> {
  const { workers, profile, signal, host, onInvitation } = options;
  // Loaded on demand, so that a run in `sim` starts without Playwright and gRPC.
  const { openRunner, openForeignRunner } = await import('../runners/live/index.ts');
  const all = await plans();
  // A script is either a bot or a file, so an experiment's games are all of one kind.
  if (all.every((plan) => plan.kind === 'zerolag')) {
    return measuring(await openRunner(name, all, { profile, signal, host, onInvitation }), workers);
  }
  if (profile) {
    throw new InputError(
      "--profile records ZeroLag's Worker, which a game on another netcode does not have. Remove it.",
    );
  }
  const runner = await openForeignRunner(
    name,
    all.filter((plan) => plan.kind === 'foreign'),
    signal,
  );
  const play = (plan: ForeignPlan, signal?: AbortSignal): Promise<PlayedMatch> =>
    playUndisturbed(plan, signal, async () => {
      const measurement = measureForeignMatch(plan, await runner.play(plan, signal));
      return { measurement, replay: null, record: null };
    });
  return { ...runner, play };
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
