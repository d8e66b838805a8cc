import type { Cell, Results, TrendCell } from '../../../reports/index.ts';
import { cellKey, obstacle } from '../../compare/pair-cells.ts';

/** One cell through all the runs. */
export interface History {
  /** The latest valid one, whose conditions the others must share. */
  readonly latest: Cell;
  /** Those that can be compared with it, each with its run's index. */
  readonly entries: readonly { readonly run: number; readonly cell: Cell }[];
  readonly leftOut: TrendCell['leftOut'];
}

function historyOf(cells: readonly (Cell | undefined)[]): History {
  const present = cells.filter((cell) => cell !== undefined);
  const latest = present.findLast(({ status }) => status === 'ok') ?? present[present.length - 1];
  const reasonFor = (cell: Cell | undefined): string | null => {
    if (!cell) return 'It was not played.';
    if (cell.status !== 'ok') return `Its status is ${cell.status}: ${cell.reasons[0]}`;
    return obstacle({ baseline: cell, current: latest }, "the latest run's");
  };
  const all = cells.map((cell, run) => ({ run, cell, reason: reasonFor(cell) }));
  return {
    latest,
    entries: all.flatMap(({ run, cell, reason }) => (cell && !reason ? [{ run, cell }] : [])),
    leftOut: all.flatMap(({ run, reason }) => (reason ? [{ run, reason }] : [])),
  };
}

/** Follows each cell by its runner and params, as the gate pairs them. Those of the last run come first. */
export function historiesOf(runs: readonly Results[]): History[] {
  const byKey = runs.map(({ cells }) => new Map(cells.map((cell) => [cellKey(cell), cell])));
  const keys = new Set(byKey.toReversed().flatMap((cells) => [...cells.keys()]));
  return [...keys].map((key) => historyOf(byKey.map((cells) => cells.get(key))));
}
