import { mean, transpose } from 'd3-array';
import type { CostTable, MeasuredCosts } from '../../../clients/internal.ts';
import { InputError } from '../../exit.ts';
import { MAX_SCORE } from '../../plan/devices/index.ts';
import { loadExperiment } from '../../plan/experiment/experiment.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { openRunner } from '../../runners/live/index.ts';
import type { MatchRecord } from '../../runners/runner.ts';
import { fitCosts, type Workload, workloadOf } from './fit-costs.ts';
import { costsInNode } from './node-costs.ts';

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
    (text) => !/^(gameOptions|players|script|engine|duration|warmup|repeats|seed)\b(?!.*(device|browser))/.test(text),
  );
  if (refused) {
    throw new InputError(
      `--set ${refused}: Set only gameOptions, players, script, engine, duration, warmup, repeats or seed, and no player's device or browser.`,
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

function workloadsIn(plan: MatchPlan, record: MatchRecord): Workload[] {
  return record.players.map(({ events, record: own }, player) => {
    const { measured } = plan.players[player].client;
    const share = (measured.to - measured.from) / measured.to;
    const known = { packets: share * (own?.traffic.packetsIn ?? 0), hashes: share * (own?.hashes.length ?? 0) };
    return workloadOf(measured, events, known);
  });
}

/** The host's score, and for each value of the option the costs, which do not depend on that score. */
type Measured = { score: number; costs: MeasuredCosts[] };

/** Plays the game's own bots in the browser, unthrottled. It gives up on a match that the host disturbs twice. */
async function inBrowser(
  groups: MatchPlan[][],
  { signal, onMatch }: CostRequest,
  open: typeof openRunner,
): Promise<Measured | { disturbance: string }> {
  const runner = await open('browser', groups.flat(), { capacity: 1 });
  try {
    const costs = [];
    for (const [index, plans] of groups.entries()) {
      const workloads: Workload[] = [];
      for (const [order, plan] of plans.entries()) {
        onMatch?.(index * plans.length + order, groups.length * plans.length);
        let record = await runner.play(plan, signal);
        if (record.disturbances.length > 0) record = await runner.play(plan, signal);
        if (record.failure) throw new CalibrationError(record.failure);
        if (record.disturbances.length > 0) return { disturbance: record.disturbances[0] };
        workloads.push(...workloadsIn(plan, record));
      }
      costs.push(fitCosts(workloads));
    }
    return { score: runner.score, costs };
  } finally {
    await runner.close();
  }
}

async function inNode(groups: MatchPlan[][]): Promise<Measured> {
  const each = [];
  for (const [plan] of groups) each.push(await costsInNode(plan));
  return { score: Math.round(mean(each, ({ score }) => score) ?? 0), costs: each.map(({ costs }) => costs) };
}

/** `disturbance` is null if the costs are the browser's, and else says why they are those of Node. */
export async function measureCosts(
  request: CostRequest,
  open = openRunner,
): Promise<{ score: number; samples: CostTable['samples'][number][]; disturbance: string | null }> {
  const groups = await plansOf(request);
  const tried = await inBrowser(groups, request, open);
  const { score, costs } = 'costs' in tried ? tried : await inNode(groups);
  const samples = costs.map((own, index) => ({ at: request.vary?.values[index] ?? 0, ...own }));
  return { score, samples, disturbance: 'costs' in tried ? null : tried.disturbance };
}
