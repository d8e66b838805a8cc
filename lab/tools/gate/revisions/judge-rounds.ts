import { median } from 'd3-array';
import type { ChangeVerdict } from '../../../../reports/index.ts';
import { pairedEstimate, reach, verdictOn } from '../../../compare/estimate.ts';
import { costsBy, PHASES, type Phase, type PhaseCosts } from './phases.ts';

export interface Round {
  readonly base: PhaseCosts;
  readonly current: PhaseCosts;
}

/**
 * V8 runs the second of two like bundles some 7% slower, so a round is played in both orders. The geometric mean
 * cancels that, however the machine's speed differed between the two.
 */
export function inBothOrders(one: Round, other: Round): Round {
  const mean = (side: keyof Round): PhaseCosts =>
    costsBy((phase) => Math.sqrt(Math.max(0, one[side][phase] * other[side][phase])));
  return { base: mean('base'), current: mean('current') };
}

/** One phase of one workload. Costs are CPU time per step of play, in µs. */
export interface CostChange {
  readonly phase: Phase;
  readonly verdict: ChangeVerdict;
  readonly base: number;
  /** The base's median cost, moved by the mean change within rounds. */
  readonly current: number;
  /** The change as a share of the base's cost of `shareOf`: this phase or the step, whichever costs more. */
  readonly relative: number;
  readonly shareOf: Phase;
  readonly interval: readonly [low: number, high: number] | null;
}

/** The rounds are judged only at these counts and when time runs out, since each look is another chance to err. */
export const LOOKS: readonly number[] = [3, 5, 8, 12, 18, 27, 40, 60, 90];
const RISK_PER_LOOK = 0.05 / (LOOKS.length + 1);

export function judgeRounds(rounds: readonly Round[], tolerance: number, workloads: number): CostChange[] {
  if (rounds.length === 0) return [];
  return PHASES.map((phase) => {
    // A phase that costs next to nothing may double unnoticed: the step is its floor.
    const shares = rounds.map(({ base, current }) => (current[phase] - base[phase]) / Math.max(base[phase], base.step));
    const estimate = pairedEstimate(shares);
    const [base, step] = [phase, 'step' as const].map((each) => median(rounds, (round) => round.base[each]) ?? 0);
    // Two medians could differ by the machine's speed alone, and the other way than the rounds' pairs do.
    const current = Math.max(0, base + (estimate?.difference ?? shares[0]) * Math.max(base, step));
    const costs = { phase, base, current, shareOf: base < step ? ('step' as const) : phase };
    if (!estimate) return { ...costs, verdict: 'inconclusive', relative: shares[0], interval: null };
    const { difference } = estimate;
    const reachAlone = reach([estimate], RISK_PER_LOOK);
    const reachAmongAll = reach([estimate], RISK_PER_LOOK / (PHASES.length * workloads));
    return {
      ...costs,
      verdict: verdictOn({ difference, reachAlone, reachAmongAll }, tolerance),
      relative: difference,
      interval: [difference - reachAmongAll, difference + reachAmongAll],
    };
  });
}
