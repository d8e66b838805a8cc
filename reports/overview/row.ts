import type { ChangeVerdict, Results, Status } from '../results/index.ts';
import { FIGURES, figureNamed, formatFigure } from '../results/metrics.ts';
import type { Outcomes } from './outcomes.ts';

/** A limit that a cell did not meet. A null value was not measured. */
export interface Miss {
  readonly expect: string;
  readonly metric: string;
  readonly value: number | null;
}

/** Only a valid cell can be playable or not. `unjudged`: a figure that its limits need was not measured. */
export type Standing = 'playable' | 'unplayable' | 'unjudged' | Exclude<Status, 'ok'>;

/** What a report keeps of every cell: little, so that a run of any size fits. */
export interface Row {
  readonly id: string;
  readonly label: string;
  /** The position on each of the overview's axes. */
  readonly at: readonly number[];
  readonly runner: string;
  readonly status: Status;
  readonly reasons: readonly string[];
  readonly standing: Standing;
  /** Whose limits decided the standing. */
  readonly judgedBy: 'thresholds' | 'defaults';
  readonly misses: readonly Miss[];
  /** Against the baseline; null without one, or if the cell could not be paired. */
  readonly change: ChangeVerdict | null;
  /** In the order of `FIGURES`. */
  readonly values: readonly (number | null)[];
  readonly outcomes: Outcomes | null;
  readonly reproduce: string;
}

const COLUMNS = new Map([...FIGURES.keys()].map((name, column) => [name, column]));

export function figureIn(row: Pick<Row, 'values' | 'outcomes'>, name: string): number | null {
  return row.values[COLUMNS.get(name) ?? -1] ?? row.outcomes?.metrics[name] ?? null;
}

/** A desynced game played as measured. The figures of an invalid or failed cell are not those of what was asked. */
export function isTrusted(row: Pick<Row, 'status'>): boolean {
  return row.status === 'ok' || row.status === 'desync';
}

export function figureLabel(name: string): string {
  return figureNamed(name)?.label ?? name;
}

export function figureText(name: string, value: number | null | undefined): string {
  return formatFigure(value, figureNamed(name)?.unit ?? 'count');
}

export function missText({ expect, metric, value }: Miss): string {
  return `${expect}, but it ${value === null ? 'was not measured' : `is ${figureText(metric, value)}`}`;
}

const STANDING_WORDS: Readonly<Record<Standing, string>> = {
  playable: 'Playable',
  unplayable: 'Unplayable',
  unjudged: 'No data',
  desync: 'Desync',
  invalid: 'Invalid',
  failed: 'Failed',
};

/** Worst first. */
export const STANDINGS: readonly Standing[] = ['desync', 'unplayable', 'failed', 'invalid', 'unjudged', 'playable'];

/** Nobody plays a stage of a load run: it holds its thresholds or not. */
const LOAD_WORDS: Partial<Record<Standing, string>> = { playable: 'Holds', unplayable: 'Over a limit' };

export function standingWord(row: Pick<Row, 'standing' | 'judgedBy'>, kind: Results['kind']): string {
  if (kind !== 'load') return STANDING_WORDS[row.standing];
  if (row.standing === 'unjudged' && row.judgedBy === 'defaults') return 'No threshold';
  return LOAD_WORDS[row.standing] ?? STANDING_WORDS[row.standing];
}
