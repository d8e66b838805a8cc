import { mean, minIndex, sum, transpose } from 'd3-array';
import type { Cell, Change, Metrics } from '../../reports/index.ts';
import { type Estimate, pairedEstimate, reach, unpairedEstimate, verdictOn } from './estimate.ts';
import type { GatedFigure } from './gated-figures.ts';
import type { Pair } from './pair-cells.ts';

/** One figure of each match, in the baseline and now. */
export interface Samples {
  readonly figure: GatedFigure;
  readonly before: readonly number[];
  readonly after: readonly number[];
  /** The two lists come from the same seeds, in the same order. */
  readonly paired: boolean;
}

export interface Strictness {
  readonly tolerance: number;
  /** The chance of a wrong bound, for one comparison alone, and for each of all that are made. */
  readonly riskAlone: number;
  readonly riskAmongAll: number;
}

/** For these, no sample means that nothing was rolled back, which is the best result and not a lack of data. */
const BEST_WHEN_EMPTY = ['rollbackDepth', 'waveDuration', 'correction'];

function figureIn(metrics: Metrics, figure: GatedFigure): number | null {
  const empty = BEST_WHEN_EMPTY.includes(figure.metric) && metrics[`${figure.metric}.count`] === 0;
  return empty ? 0 : (metrics[figure.name] ?? null);
}

/** One figure of each of a cell's matches that measured it. */
export interface Series {
  readonly seeds: string;
  readonly values: readonly number[];
}

function byMatch(cell: Cell, figure: GatedFigure): Series {
  const matches = cell.matches.length > 0 ? cell.matches : [{ seed: 0, metrics: cell.metrics }];
  const measured = matches.filter(({ metrics }) => figureIn(metrics, figure) !== null);
  return {
    seeds: measured.map(({ seed }) => seed).join(),
    values: measured.flatMap(({ metrics }) => figureIn(metrics, figure) ?? []),
  };
}

/**
 * One player's loss is another's win, so a cell's own win rate hardly moves. This puts in its place that of the player
 * who wins least over all the runs, a choice that favours none.
 */
function withUnderdogsWins(cells: readonly Cell[]): Cell[] {
  const wins = cells.flatMap(({ matches }) => matches).flatMap((match) => (match.wins ? [match.wins] : []));
  const underdog = minIndex(transpose<number>(wins), (own) => sum(own));
  const changed = (cell: Cell): Cell => ({
    ...cell,
    matches: cell.matches.map((match) => ({ ...match, metrics: { winRate: match.wins?.[underdog] ?? null } })),
  });
  return cells.map(changed);
}

/** For the same cell in several runs. */
export function seriesOf(cells: readonly Cell[], figure: GatedFigure): Series[] {
  return (figure.name === 'winRate' ? withUnderdogsWins(cells) : cells).map((cell) => byMatch(cell, figure));
}

export function samplesOf({ baseline, current }: Pair, figure: GatedFigure): Samples {
  const [before, after] = seriesOf([baseline, current], figure);
  return { figure, before: before.values, after: after.values, paired: before.seeds === after.seeds };
}

export function marginOf({ floor }: GatedFigure, baseline: number, tolerance: number): number {
  return Math.max(floor, tolerance * Math.abs(baseline));
}

/** Positive for the worse. The lab cannot know which way a game's own figure is better, so any change in it counts. */
export function harmOf({ better }: GatedFigure, difference: number): number {
  return { lower: difference, higher: -difference, neither: Math.abs(difference) }[better];
}

function estimatesOf({ before, after, paired }: Samples): Estimate[] {
  const withinSeeds = paired ? pairedEstimate(after.map((value, index) => value - before[index])) : null;
  return [unpairedEstimate(before, after), withinSeeds].filter((estimate) => estimate !== null);
}

export function compareFigure(samples: Samples, { tolerance, riskAlone, riskAmongAll }: Strictness): Change {
  const { figure } = samples;
  const baseline = mean(samples.before) ?? null;
  const current = mean(samples.after) ?? null;
  const margin = marginOf(figure, baseline ?? 0, tolerance);
  const undecided = { metric: figure.name, required: figure.required, baseline, current, margin, interval: null };
  if (baseline === null || current === null) {
    return { ...undecided, verdict: 'inconclusive', difference: null, relative: null, severity: 0 };
  }
  const difference = current - baseline;
  const harm = harmOf(figure, difference);
  const effect = { difference, relative: baseline === 0 ? null : difference / baseline, severity: harm / margin };
  const estimates = estimatesOf(samples);
  if (estimates.length === 0) return { ...undecided, ...effect, verdict: 'inconclusive' };
  const reachAmongAll = reach(estimates, riskAmongAll);
  return {
    ...undecided,
    ...effect,
    verdict: verdictOn({ difference: harm, reachAlone: reach(estimates, riskAlone), reachAmongAll }, margin),
    interval: [difference - reachAmongAll, difference + reachAmongAll],
  };
}
