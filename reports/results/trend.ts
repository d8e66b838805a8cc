import type { Interval, Params } from './cell.ts';

export interface TrendRun {
  /** As `run --label` gave it. */
  readonly label: string | null;
  readonly commit: string | null;
  /** For a chart: its label, else its commit, else its folder's name. */
  readonly title: string;
  /** An ISO date. */
  readonly started: string;
  readonly browser: string | null;
  /** What differs from the run before it, such as the game's code or the browser. */
  readonly changes: readonly string[];
}

/** One figure in one run: the mean over its matches. */
export interface TrendPoint {
  readonly value: number;
  /** At 95%. Null with one match. */
  readonly interval: Interval | null;
  readonly matches: number;
}

export interface TrendCell {
  /** As in the latest run that has the cell. */
  readonly id: string;
  readonly params: Params;
  /** By the figure's name, a point for each run; null where it was not measured, or the run is left out. */
  readonly figures: Readonly<Record<string, readonly (TrendPoint | null)[]>>;
  /** Each `run` is an index into `runs`. */
  readonly leftOut: readonly { readonly run: number; readonly reason: string }[];
  /** Whether the last run has it, and there are enough matches or runs to tell a drift from chance. */
  readonly judged: boolean;
}

/** A figure that has worsened beyond chance and the margin. */
export interface Drift {
  /** The cell's id. */
  readonly cell: string;
  readonly metric: string;
  /** The figure in the runs `since` and `until`, which are indexes into `runs`. */
  readonly from: number;
  readonly to: number;
  readonly since: number;
  readonly until: number;
  /** The largest difference that counts as none. */
  readonly margin: number;
  /** The runs at which a gate against the run before would have called it worse. Empty if it crept past them all. */
  readonly jumps: readonly number[];
}

/** Figures over runs, as `zerolag trend` judges and draws them. */
export interface Trend {
  /** That of the last run. */
  readonly name: string;
  /** `unjudged`: no drift was found, but some cell could not be judged. */
  readonly outcome: 'drifting' | 'steady' | 'unjudged';
  /** The outcome in a sentence. */
  readonly summary: string;
  /** As fractions. */
  readonly tolerance: number;
  readonly confidence: number;
  readonly warnings: readonly string[];
  readonly runs: readonly TrendRun[];
  /** The worst first. */
  readonly drifts: readonly Drift[];
  readonly cells: readonly TrendCell[];
}
