import type { Overview } from '../../overview/overview.ts';

/** Which axes go where, by index. An axis in `fixed` is held at one position; any other is folded into the tiles. */
export interface Layout {
  readonly down: readonly number[];
  readonly across: readonly number[];
  readonly fixed: Readonly<Record<number, number | undefined>>;
}

export interface Side {
  readonly title: string;
  readonly labels: readonly string[];
}

export interface Grid {
  readonly down: Side;
  readonly across: Side;
  /** By line and column: the rows of a tile's cells, worst first. */
  readonly tiles: readonly (readonly (readonly number[])[])[];
  /** How many cells a complete tile has. */
  readonly expected: number;
}

type Cells = Pick<Overview, 'axes' | 'rows' | 'ranking'>;

function sideOf({ axes }: Cells, chosen: readonly number[]): Side {
  const combinations = chosen.reduce<string[][]>(
    (starts, axis) => starts.flatMap((start) => axes[axis].values.map((value) => [...start, value])),
    [[]],
  );
  return {
    title: chosen.map((axis) => axes[axis].name).join(' · '),
    labels: combinations.map((values) => values.join(' · ')),
  };
}

export function gridOf(cells: Cells, { down, across, fixed }: Layout): Grid {
  const { axes, rows, ranking } = cells;
  const sides = { down: sideOf(cells, down), across: sideOf(cells, across) };
  const tiles = sides.down.labels.map(() => sides.across.labels.map((): number[] => []));
  const rest = [...axes.keys()].filter((axis) => !down.includes(axis) && !across.includes(axis));
  for (const row of ranking) {
    const { at } = rows[row];
    const along = (side: readonly number[]): number =>
      side.reduce((index, axis) => index * axes[axis].values.length + at[axis], 0);
    if (rest.every((axis) => (fixed[axis] ?? at[axis]) === at[axis])) tiles[along(down)][along(across)].push(row);
  }
  const expected = rest.reduce((count, axis) => count * (fixed[axis] === undefined ? axes[axis].values.length : 1), 1);
  return { ...sides, tiles, expected };
}
