import { InputError } from '../exit.ts';
import type { CellEntry, Experiment } from '../plan/experiment/experiment.ts';
import { nearest } from '../plan/experiment/problem.ts';

/** Counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export function parseShard(text: string): Shard {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`--shard ${text}: Write I/N with I from 1 to N, such as 1/4 for the first of four.`);
}

/** Shards take cells in turn, so that each gets its share of a matrix's slow corner. */
export function selectCells({ cells }: Experiment, id: string | undefined, shard: Shard | null): readonly CellEntry[] {
  if (id !== undefined && shard) throw new InputError('--cell and --shard each choose the cells. Keep one.');
  if (shard) return cells.filter(({ index }) => index % shard.count === shard.index - 1);
  if (id === undefined) return cells;
  const chosen = cells.filter((cell) => cell.id === id);
  if (chosen.length > 0) return chosen;
  const ids = cells.map((cell) => cell.id);
  const meant = nearest(id, ids);
  const remedy = meant ? `Did you mean ${meant}?` : `The first is ${ids[0]}.`;
  throw new InputError(`--cell ${id}: The experiment has no such cell. ${remedy} --list shows them all.`);
}
