import { extent, max, min } from 'd3-array';
import type { ChangeVerdict, Interval, Results, Status } from '../results/index.ts';
import { FIGURES, figureNamed, formatFigure, unitOf } from '../results/metrics.ts';
import type { CellVerdict, Standing } from '../verdicts/cell-verdict.ts';
import type { Outcomes } from './outcomes.ts';
import { listed } from './wording.ts';

/** In the order of `FIGURES`. */
type Values = readonly (number | null)[];

/** What a report keeps of every cell: little, so that a run of any size fits. */
export interface Row extends CellVerdict {
  readonly id: string;
  readonly label: string;
  /** With objects written out, so that it does not depend on the run's other cells. */
  readonly fullLabel: string;
  /** The position on each of the overview's axes. */
  readonly at: readonly number[];
  readonly runner: string;
  readonly status: Status;
  readonly reasons: readonly string[];
  readonly playerCount: number;
  /** Its players differ in their conditions, or may through an event. */
  readonly hasUnlikePlayers: boolean;
  readonly hasPopulation: boolean;
  readonly playableInterval: Interval | null;
  /** Against the baseline; null without one, or if the cell could not be paired. */
  readonly change: ChangeVerdict | null;
  readonly values: Values;
  /** Each player's own. A very large run keeps them only where the players' conditions differ. */
  readonly players: readonly Values[];
  readonly outcomes: Outcomes | null;
  readonly reproduce: string;
}

const COLUMNS = new Map([...FIGURES.keys()].map((name, column) => [name, column]));

export function figureIn(row: Pick<Row, 'values' | 'outcomes'>, name: string): number | null {
  return row.values[COLUMNS.get(name) ?? -1] ?? row.outcomes?.metrics[name] ?? null;
}

/** Whose figure: that of all players pooled, of whoever fares worst in it, or of one player. */
export type Whose = 'all' | 'worst' | number;

export function playersFigures({ players, outcomes }: Row, name: string): (number | null)[] {
  const column = COLUMNS.get(name) ?? -1;
  return players.map((values, player) => values[column] ?? outcomes?.players[player]?.metrics[name] ?? null);
}

export function figureOf(row: Row, name: string, whose: Whose): number | null {
  if (whose === 'all' || row.players.length === 0) return figureIn(row, name);
  const own = playersFigures(row, name);
  if (whose !== 'worst') return own[whose] ?? null;
  return (
    (figureNamed(name)?.better === 'higher' ? min(own, (value) => value) : max(own, (value) => value)) ??
    figureIn(row, name)
  );
}

/** The lowest and the highest of the players' figures, if they lie too far apart for one figure to stand for both. */
export function spreadIn(row: Row, name: string): readonly [low: number, high: number] | null {
  const [low = 0, high = 0] = extent(playersFigures(row, name), (value) => value);
  return high - low > Math.max(high / 4, 2 * (figureNamed(name)?.floor ?? 0)) ? [low, high] : null;
}

/** `80 ms`, or for players far apart `20–400 ms`. */
export function spreadText(row: Row, name: string): string {
  const spread = spreadIn(row, name);
  if (!spread) return figureText(name, figureIn(row, name));
  return `${figureText(name, spread[0]).replace(/[^\d.,-].*/, '')}–${figureText(name, spread[1])}`;
}

/** A desynced game played as measured. The figures of an invalid or failed cell are not those of what was asked. */
export function isTrusted(row: Pick<Row, 'status'>): boolean {
  return row.status === 'ok' || row.status === 'desync';
}

export function figureLabel(name: string): string {
  return figureNamed(name)?.label ?? name;
}

export function figureText(name: string, value: number | null | undefined): string {
  return formatFigure(value, unitOf(name));
}

/** `48% to 74%` */
export function boundsText(name: string, interval: Readonly<Interval>): string {
  return interval.map((end) => figureText(name, end)).join(' to ');
}

/** `62% (48% to 74%)`, or without an interval the figure alone. */
export function withInterval(
  name: string,
  value: number | null | undefined,
  interval?: Readonly<Interval> | null,
): string {
  return `${figureText(name, value)}${interval ? ` (${boundsText(name, interval)})` : ''}`;
}

const STANDING_WORDS: Readonly<Record<Standing, string>> = {
  playable: 'Playable',
  mixed: 'Partly playable',
  unplayable: 'Unplayable',
  unjudged: 'No data',
  desync: 'Desync',
  invalid: 'Invalid',
  failed: 'Failed',
};

/** Nobody plays a stage of a load run: it holds its thresholds or not. */
const LOAD_WORDS: Partial<Record<Standing, string>> = { playable: 'Holds', unplayable: 'Over a limit' };

export function standingWord(row: Row, kind: Results['kind']): string {
  const { standing, misses } = row;
  if (standing === 'mixed') return `${figureText('playableRate', figureIn(row, 'playableRate'))} playable`;
  if (kind !== 'load') return STANDING_WORDS[standing];
  if (standing === 'unjudged' && misses.length === 0) return 'No threshold';
  return LOAD_WORDS[standing] ?? STANDING_WORDS[standing];
}

/** Who was judged so: `for all 4 players`, `for player 3`. Empty where the standing is not the players'. */
export function judgedText({ standing, misses, playerCount, hasPopulation, runner }: Row): string {
  if (hasPopulation || runner === 'load' || (standing !== 'playable' && standing !== 'unplayable')) return '';
  const missing = [...new Set(misses.flatMap(({ player }) => player ?? []))];
  if (standing === 'unplayable' && missing.length === 0) return 'by a threshold';
  if (playerCount < 2) return '';
  if (standing === 'playable' || missing.length === playerCount) {
    return playerCount === 2 ? 'for both players' : `for all ${playerCount} players`;
  }
  return `for player${missing.length > 1 ? 's' : ''} ${listed(missing.map(String))}`;
}
