import type { Params } from './cell.ts';

/** A figure with its interval at 95%. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** How a cell that a search played stands with the thresholds. */
export interface Judgement {
  readonly outcome: 'passes' | 'fails' | 'noData' | 'desync';
  /** The thresholds that did not hold. A null value is no data. */
  readonly missed: readonly { readonly expect: string; readonly metric: string; readonly value: number | null }[];
  /** Why its status was not `ok`. */
  readonly reasons: readonly string[];
}

/** How some settings fared. The estimate is of the tuned figure, and null where there is no valid one. */
export interface Trial extends Judgement, Record<keyof Estimate, number | null> {
  readonly matches: number;
  /** The figure that the tuned one is traded against. */
  readonly against: number | null;
}

export interface Settings {
  /** By path, in ms, fractions or plain units. */
  readonly settings: Readonly<Record<string, number>>;
  /** The same, as an experiment file has them. */
  readonly written: Readonly<Record<string, string | number>>;
}

/** What `zerolag tune` found for one cell. */
export interface Tuning {
  readonly id: string;
  readonly params: Params;
  /** As it was asked for, such as `worst.cancelRate`, and the name of its figure. */
  readonly metric: string;
  readonly figure: string;
  readonly direction: 'maximize' | 'minimize';
  readonly against: string;
  /** The winner, on seeds that the search never played. Null if no settings met the thresholds there. */
  readonly best: (Trial & Settings & Estimate & { readonly reproduce: string | null }) | null;
  /** The file's own settings, on the same fresh seeds. */
  readonly own: Trial;
  /** The winner's figure less that of the file's own settings. */
  readonly gain: Estimate | null;
  /** The winner on another runner, beside the same matches on the search's. Null unless asked for. */
  readonly confirmation: {
    readonly runner: string;
    readonly trial: Trial;
    readonly twin: Trial;
    readonly holds: boolean;
  } | null;
  /** What the search played. `tradeOff` marks those that no other beats in both figures. */
  readonly trials: readonly (Trial & Settings & { readonly tradeOff: boolean })[];
  /** The matches played in all, and the combinations of settings that there are. */
  readonly matches: number;
  readonly combinations: number;
  readonly warnings: readonly string[];
}
