import { greatest } from 'd3-array';
import { figureOf, isTrusted, type Row, type Whose } from '../../overview/row.ts';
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
export function readingOf(
  rows: readonly Row[],
  members: readonly number[],
  expected: number,
  name: string,
  whose: Whose,
): Reading {
  const sign = figureNamed(name)?.better === 'higher' ? -1 : 1;
  const measured = members.filter((row) => isTrusted(rows[row]) && figureOf(rows[row], name, whose) !== null);
  const worst = greatest(measured, (row) => sign * (figureOf(rows[row], name, whose) ?? 0));
  return {
    row: worst ?? members[0],
    value: worst === undefined ? null : figureOf(rows[worst], name, whose),
    isPartial: members.filter((row) => rows[row].status === 'ok').length < expected,
  };
}
