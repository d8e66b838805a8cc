import type { Params } from './cell.ts';

export type ChangeVerdict = 'better' | 'same' | 'worse' | 'inconclusive';

/** One figure of one cell, against the baseline. */
export interface Change {
  /** A name in `FIGURES`. */
  readonly metric: string;
  readonly verdict: ChangeVerdict;
  /** It must be shown to be no worse. Any other figure fails the gate when worse, but may stay inconclusive. */
  readonly required: boolean;
  /** The means over matches; null where that run did not measure it. */
  readonly baseline: number | null;
  readonly current: number | null;
  /** The effect size: current − baseline in the metric's unit, and as a share of the baseline (null from 0). */
  readonly difference: number | null;
  readonly relative: number | null;
  /** Holds the true difference, allowing for the many comparisons. Null with too few matches. */
  readonly interval: readonly [low: number, high: number] | null;
  /** The largest difference that counts as none: the tolerance or the metric's floor, whichever is more. */
  readonly margin: number;
  /** The difference in margins, positive for the worse. It orders changes across metrics. */
  readonly severity: number;
}

export interface CellComparison {
  /** The cell's id in the current run, and in the baseline. */
  readonly id: string;
  readonly baselineId: string;
  readonly params: Params;
  /** The worst of its changes, but for inconclusive ones that are not required. */
  readonly verdict: ChangeVerdict;
  /** The two gave the very same figures in `sim`, which passes outright: `changes` is then empty. */
  readonly identical: boolean;
  readonly changes: readonly Change[];
  /** The command that runs the cell again. */
  readonly reproduce: string;
}

/** A cell that could not be compared. Any leaves the gate without a verdict. */
export interface Unpaired {
  readonly id: string;
  readonly params: Params;
  /** A sentence: it is missing from one run, its conditions differ, or it is not valid. */
  readonly reason: string;
}

/** A run against its baseline, as the gate judges it and the report draws it. */
export interface Comparison {
  /** `worse` outranks `inconclusive`, which outranks `better`. */
  readonly verdict: ChangeVerdict;
  /** The verdict in one sentence. */
  readonly summary: string;
  /** Its path if it has one, its title, and when it ran. */
  readonly baselineName: string;
  /** As fractions. */
  readonly tolerance: number;
  readonly confidence: number;
  /** What differs in the game and the engine's settings: `engine.timeout: 200ms → 100ms`. */
  readonly underTest: readonly string[];
  readonly cells: readonly CellComparison[];
  readonly unpaired: readonly Unpaired[];
}
