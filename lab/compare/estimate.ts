import { mean, variance } from 'd3-array';
import jStat from 'jstat';
import type { ChangeVerdict } from '../../reports/index.ts';

/** An estimate of a difference, with Student's t for its error. */
export interface Estimate {
  readonly difference: number;
  readonly standardError: number;
  readonly degreesOfFreedom: number;
}

/** From matches that have nothing in common. Null with fewer than two on a side. */
export function unpairedEstimate(before: readonly number[], after: readonly number[]): Estimate | null {
  if (before.length < 2 || after.length < 2) return null;
  const degreesOfFreedom = before.length + after.length - 2;
  const squares = (sample: readonly number[]): number => (variance(sample) ?? 0) * (sample.length - 1);
  // The variances are pooled: they are equal if nothing changed, which is when a false alarm could happen.
  const pooled = (squares(before) + squares(after)) / degreesOfFreedom;
  return {
    difference: (mean(after) ?? 0) - (mean(before) ?? 0),
    standardError: Math.sqrt(pooled / before.length + pooled / after.length),
    degreesOfFreedom,
  };
}

/** From the differences within pairs. Null with fewer than two. */
export function pairedEstimate(differences: readonly number[]): Estimate | null {
  if (differences.length < 2) return null;
  return {
    difference: mean(differences) ?? 0,
    standardError: Math.sqrt((variance(differences) ?? 0) / differences.length),
    degreesOfFreedom: differences.length - 1,
  };
}

const quantiles = new Map<string, number>();

function tQuantile(risk: number, degreesOfFreedom: number): number {
  const key = `${risk} ${degreesOfFreedom}`;
  const quantile = quantiles.get(key) ?? jStat.studentt.inv(1 - risk, degreesOfFreedom);
  quantiles.set(key, quantile);
  return quantile;
}

/**
 * How far the truth may lie on one side of the estimate, but for `risk`. Of several estimates of one difference it
 * takes the sharpest, and shares the risk between them to pay for the choice.
 */
export function reach(estimates: readonly Estimate[], risk: number): number {
  const each = risk / estimates.length;
  return Math.min(...estimates.map((estimate) => estimate.standardError * tQuantile(each, estimate.degreesOfFreedom)));
}

/** A difference, signed so that positive is worse, and how far the truth may lie from it. */
export interface Harm {
  readonly difference: number;
  /** For this comparison taken alone, on one side. */
  readonly reachAlone: number;
  /** Allowing for all the comparisons that are made. */
  readonly reachAmongAll: number;
}

/**
 * One false alarm among many comparisons fails a gate, so a change must stand out from zero among them all, and then
 * be shown to pass the margin. A pass needs every comparison to hold, so there each may be judged alone.
 */
export function verdictOn({ difference, reachAlone, reachAmongAll }: Harm, margin: number): ChangeVerdict {
  // Stored figures have six digits: a difference of exactly one margin must not pass it by their rounding.
  const limit = margin * (1 + 1e-4);
  const size = Math.abs(difference);
  if (size > reachAmongAll && size - reachAlone > limit) return difference > 0 ? 'worse' : 'better';
  return difference + reachAlone <= limit ? 'same' : 'inconclusive';
}

export function worstVerdict(verdicts: readonly ChangeVerdict[]): ChangeVerdict {
  return (['worse', 'inconclusive', 'better'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'same';
}
