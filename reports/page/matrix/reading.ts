import { greatest } from 'd3-array';
import { figureIn, isTrusted, type Row } from '../../overview/row.ts';
import { figureNamed } from '../../results/metrics.ts';

/** What one tile says of a figure. */
export interface Reading {
  readonly row: number;
  /** Null if no cell of the tile has a figure that can be trusted. */
  readonly value: number | null;
  /** Some of the tile's cells are missing, not valid or desynced, so its value may not be the whole story. */
  readonly isPartial: boolean;
}

/** The worst of the tile's cells: the highest figure, unless higher is better. `members` must not be empty. */
export function readingOf(rows: readonly Row[], members: readonly number[], expected: number, name: string): Reading {
  const sign = figureNamed(name)?.better === 'higher' ? -1 : 1;
  const measured = members.filter((row) => isTrusted(rows[row]) && figureIn(rows[row], name) !== null);
  const worst = greatest(measured, (row) => sign * (figureIn(rows[row], name) ?? 0));
  return {
    row: worst ?? members[0],
    value: worst === undefined ? null : figureIn(rows[worst], name),
    isPartial: members.filter((row) => rows[row].status === 'ok').length < expected,
  };
}
