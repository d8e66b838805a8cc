import { transpose } from 'd3-array';
import type { CostTable } from '../../../clients/internal.ts';
import { InputError } from '../../exit.ts';
import { ATTEMPTS } from '../../measure/played-match.ts';
import { MAX_SCORE } from '../../plan/devices/index.ts';
import { loadExperiment } from '../../plan/experiment/experiment.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { openRunner } from '../../runners/live/index.ts';
import type { Runner } from '../../runners/runner.ts';
import { fitCosts, type Workload, workloadOf } from './fit-costs.ts';

export interface CostRequest {
  /** A built-in game, or the path of a module. */
  readonly game: string;
  /** A game option and the values, rising, to measure it at. */
  readonly vary?: { readonly option: string; readonly values: readonly number[] };
  /** Settings of the matches as `PATH=VALUE`, as for `zerolag run`. */
  readonly set?: readonly string[];
  readonly signal?: AbortSignal;
  onMatch?(played: number, matches: number): void;
}

/** The matches gave no figures that can be trusted. */
export class CalibrationError extends Error {
  override name = 'CalibrationError';
}

/** Shallow rollbacks and deep ones. */
const ROUND_TRIPS = ['30ms', '250ms'];

/**
 * A device faster than any host runs unthrottled, and has the host's speed followed. Drawing cools the caches that the
 * next wave needs, so every other player draws at an old phone's rate.
 */
function onMeasuringDevices(plan: MatchPlan): MatchPlan {
  const players = plan.players.map(({ client, link }) => ({
    link,
    client: { ...client, device: { ...client.device, score: MAX_SCORE, frameRate: client.player % 2 === 0 ? 60 : 30 } },
  }));
  return { ...plan, players };
}

/** For each value of the option, the matches at each round trip. */
async function plansOf({ game, vary, set = [] }: CostRequest): Promise<MatchPlan[][]> {
  const refused = set.find(
    (text) => !/^(gameOptions|players|script|engine|duration|warmup|repeats|seed)\b(?!.*device)/.test(text),
  );
  if (refused) {
    throw new InputError(
      `--set ${refused}: Set only gameOptions, players, script, engine, duration, warmup, repeats or seed.`,
    );
  }
  const plansAt = async (own: string[]): Promise<MatchPlan[]> => {
    const settings = {
      runner: 'browser' as const,
      game,
      duration: '5s',
      repeats: 1,
      matrix: { 'network.rtt': ROUND_TRIPS },
    };
    const experiment = await loadExperiment(settings, { set: [...set, ...own] });
    const byRoundTrip = await Promise.all(
      experiment.cells.map(async ({ index }) => (await experiment.cell(index)).plans()),
    );
    // In turns, so that a slow spell of the host falls on both.
    return transpose<MatchPlan>(byRoundTrip).flat().map(onMeasuringDevices);
  };
  if (!vary) return [await plansAt([])];
  return Promise.all(vary.values.map((value) => plansAt([`gameOptions.${vary.option}=${value}`])));
}

async function workloadsIn(runner: Runner, plan: MatchPlan, signal?: AbortSignal): Promise<Workload[]> {
  let record = await runner.play(plan, signal);
  for (let attempt = 1; attempt < ATTEMPTS && record.disturbances.length > 0; attempt++) {
    record = await runner.play(plan, signal);
  }
  const problem = record.failure ?? record.disturbances[0];
  if (problem) throw new CalibrationError(problem);
  return record.players.map(({ events, record: own }, player) => {
    const { measured } = plan.players[player].client;
    const share = (measured.to - measured.from) / measured.to;
    const known = { packets: share * (own?.traffic.packetsIn ?? 0), hashes: share * (own?.hashes.length ?? 0) };
    return workloadOf(measured, events, known);
  });
}

/** Plays the game's own bots in the browser, unthrottled. Returns this host's score, and costs that do not depend on it. */
export async function measureCosts(
  request: CostRequest,
): Promise<{ score: number; samples: CostTable['samples'][number][] }> {
  const groups = await plansOf(request);
  const runner = await openRunner('browser', groups.flat(), { capacity: 1 });
  try {
    const samples = [];
    for (const [index, plans] of groups.entries()) {
      const workloads: Workload[] = [];
      for (const [order, plan] of plans.entries()) {
        request.onMatch?.(index * plans.length + order, groups.length * plans.length);
        workloads.push(...(await workloadsIn(runner, plan, request.signal)));
      }
      samples.push({ at: request.vary?.values[index] ?? 0, ...fitCosts(workloads) });
    }
    return { score: runner.score, samples };
  } finally {
    await runner.close();
  }
}
