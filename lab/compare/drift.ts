// Has a figure worsened over a series of runs? Each of several spans that end at the last run is fitted with a line.
import { mean, median, pairs, sum, variance } from 'd3-array';
import jStat from 'jstat';
import { harmOf, marginOf, type Series } from './compare-figure.ts';
import { type Estimate, pairedEstimate, reach, unpairedEstimate, verdictOn } from './estimate.ts';
import type { GatedFigure } from './gated-figures.ts';

/** With fewer runs, their scatter says nothing. */
const FEWEST_FOR_SCATTER = 4;
/** A step this many standard deviations from the others is a change, and no part of the scatter. */
const JUMP = 4;
const SCATTER_RISK = 0.1;

export interface DriftRules {
  readonly tolerance: number;
  /** The chance of a wrong bound for this figure alone, and for each of all that are judged. */
  readonly riskAlone: number;
  readonly riskAmongAll: number;
}

const meanOf = ({ values }: Series): number => mean(values) ?? 0;
const hasRepeats = (runs: readonly Series[]): boolean => runs.every(({ values }) => values.length > 1);

export function canDrift(runs: readonly Series[]): boolean {
  return runs.length >= FEWEST_FOR_SCATTER || (runs.length > 1 && hasRepeats(runs));
}

/** All runs, and ever shorter spans down to the last two: a late change would drown in a long, quiet history. */
function spansOf(runs: number): number[] {
  const lengths = [];
  for (let length = runs; length >= 2; length = Math.floor(length / 1.4)) lengths.push(length);
  return lengths;
}

/** Times the runs' means, these sum to what their least-squares line gains from the first run to the last. */
function lineWeights(runs: number): number[] {
  const offsets = Array.from({ length: runs }, (_, run) => run - (runs - 1) / 2);
  const squares = sum(offsets, (offset) => offset ** 2);
  return offsets.map((offset) => (offset * (runs - 1)) / squares);
}

/** The line's gain, with the error that the matches of each run show. */
function estimatesFromMatches(runs: readonly Series[], weights: readonly number[], difference: number): Estimate[] {
  if (!hasRepeats(runs)) return [];
  const gainIn = (match: number): number => sum(runs, ({ values }, run) => weights[run] * values[match]);
  const paired = runs.every(({ seeds }) => seeds === runs[0].seeds);
  const withinSeeds = paired ? pairedEstimate(runs[0].values.map((_, match) => gainIn(match))) : null;
  // Each run keeps its own variance (Welch): pooled over many quiet runs, one rare stall would look certain.
  const parts = runs.map(({ values }, run) => (weights[run] ** 2 * (variance(values) ?? 0)) / values.length);
  const freedom = sum(parts) ** 2 / sum(parts, (part, run) => part ** 2 / (runs[run].values.length - 1));
  const acrossSeeds =
    runs.length === 2
      ? unpairedEstimate(runs[0].values, runs[1].values)
      : { difference, standardError: Math.sqrt(sum(parts)), degreesOfFreedom: Math.floor(freedom) || 1 };
  return [acrossSeeds, withinSeeds].filter((estimate) => estimate !== null);
}

/**
 * The line's gain, with the error that the steps from run to run show, over the whole series. That includes what the
 * matches of one run share, such as the speed of the machine that played them.
 */
function estimatesFromRuns(runs: readonly Series[], weights: readonly number[], difference: number): Estimate[] {
  if (runs.length < FEWEST_FOR_SCATTER) return [];
  const all = pairs(runs.map(meanOf), (before, after) => after - before);
  const usual = median(all) ?? 0;
  const steps = all.toSorted((a, b) => Math.abs(a - usual) - Math.abs(b - usual));
  // Without repeats, nothing tells a real jump from a match's bad luck.
  const fewest = hasRepeats(runs) ? Math.max(2, Math.ceil(0.75 * all.length) - 1) : all.length;
  let kept = steps.length;
  for (let count = kept - 1; count >= fewest; count--) {
    if (Math.abs(steps[count] - usual) > JUMP * Math.sqrt(variance(steps.slice(0, count)) ?? 0)) kept = count;
  }
  // Steps that follow each other share a run, so each is worth about two thirds of an independent one.
  const degreesOfFreedom = Math.max(1, Math.round((2 * (kept - 1)) / 3));
  const deviation = Math.sqrt((variance(steps.slice(0, kept)) ?? 0) / 2);
  return [{ difference, standardError: deviation * Math.hypot(...weights), degreesOfFreedom }];
}

/** Whether runs scatter more than their matches explain. If not, a few runs would only blur what many matches show. */
function addsTo({ standardError, degreesOfFreedom }: Estimate, fromMatches: readonly Estimate[]): boolean {
  const byChance = Math.sqrt(jStat.chisquare.inv(1 - SCATTER_RISK, degreesOfFreedom) / degreesOfFreedom);
  return fromMatches.length === 0 || fromMatches.some((own) => standardError > byChance * own.standardError);
}

/** The index of the earliest run from which the figure has worsened beyond chance and the margin; null if none. */
export function driftStart(runs: readonly Series[], figure: GatedFigure, rules: DriftRules): number | null {
  const spans = spansOf(runs.length);
  const hasDrifted = (span: readonly Series[]): boolean => {
    const [from, to] = [meanOf(span[0]), meanOf(span[span.length - 1])];
    const margin = marginOf(figure, from, rules.tolerance);
    // A line still rises after a regression was mended, and overstates a single step.
    if (harmOf(figure, to - from) <= margin) return false;
    const weights = lineWeights(span.length);
    const difference = sum(span, (run, index) => weights[index] * meanOf(run));
    const fromMatches = estimatesFromMatches(span, weights, difference);
    const fromRuns = estimatesFromRuns(runs, weights, difference).filter((own) => addsTo(own, fromMatches));
    const [sharpest, ...others] = [fromMatches, fromRuns].filter((estimates) => estimates.length > 0);
    if (!sharpest) return false;
    const harm = {
      difference: harmOf(figure, difference),
      reachAmongAll: reach(sharpest, rules.riskAmongAll / spans.length),
      reachAlone: Math.max(...[sharpest, ...others].map((own) => reach(own, rules.riskAlone / spans.length))),
    };
    return verdictOn(harm, margin) === 'worse';
  };
  const length = spans.find((span) => hasDrifted(runs.slice(-span)));
  return length === undefined ? null : runs.length - length;
}
