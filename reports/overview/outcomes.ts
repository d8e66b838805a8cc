import type { Cell, Metrics, PlayerResult } from '../results/index.ts';
import { figureNamed } from '../results/metrics.ts';
import { figureLabel, isTrusted, type Row, withInterval } from './row.ts';

/** What a row keeps of how the game went. */
export interface Outcomes {
  /** Every `game.` figure of the cell. */
  readonly metrics: Metrics;
  /** For each entry of `players`: its `winRate` and the mean of each of the game's figures. */
  readonly players: readonly Pick<PlayerResult, 'metrics' | 'intervals'>[];
}

function only<Value>(record: Readonly<Record<string, Value>>, keep: (name: string) => boolean): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([name, value]) => value !== null && keep(name)));
}

const isOwn = (name: string): boolean => name.startsWith('game.');
const isTabled = (name: string): boolean =>
  name === 'winRate' || (isOwn(name) && figureNamed(name)?.statistic === 'mean');

/** Null if the game has no figures of its own. */
export function outcomesOf(cell: Cell): Outcomes | null {
  const metrics = only(cell.metrics, isOwn);
  if (Object.keys(metrics).length === 0) return null;
  const players = cell.players.map((own) => ({
    metrics: only(own.metrics, isTabled),
    intervals: only(own.intervals, isTabled),
  }));
  return { metrics, players };
}

/** The `game.` figures that any of the rows has. */
export function gameFigureNames(rows: readonly Pick<Row, 'outcomes'>[]): string[] {
  return [...new Set(rows.flatMap(({ outcomes }) => Object.keys(outcomes?.metrics ?? {})))];
}

/** The figures that any player of the rows has. */
export function playerOutcomeNames(rows: readonly Pick<Row, 'outcomes'>[]): string[] {
  const players = rows.flatMap(({ outcomes }) => outcomes?.players ?? []);
  return [...new Set(players.flatMap(({ metrics }) => Object.keys(metrics)))];
}

/** A line for each player of each valid cell that has outcomes: the player, then each figure with its interval. */
export function outcomeTable<Source extends Pick<Row, 'status' | 'outcomes'>>(
  rows: readonly Source[],
): { columns: string[]; lines: { row: Source; fields: string[] }[] } {
  const valid = rows.filter(isTrusted);
  const names = playerOutcomeNames(valid);
  const lines = valid.flatMap((row) =>
    (row.outcomes?.players ?? []).map((own, player) => ({
      row,
      fields: [String(player), ...names.map((name) => withInterval(name, own.metrics[name], own.intervals[name]))],
    })),
  );
  return { columns: ['Player', ...names.map(figureLabel)], lines };
}
