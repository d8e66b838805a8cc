import type { Cell, Params } from '../results/index.ts';

/** One axis of the matrix, with the labels of the values that the run holds, in the matrix's order. */
export interface Axis {
  readonly name: string;
  readonly values: string[];
}

/** `80ms`, or `rtt 80ms, loss 1%`. */
export function valueLabel(value: Params[string] | undefined): string {
  if (value === undefined) return 'unset';
  if (typeof value !== 'object' || value === null) return String(value);
  const inner = (part: Params[string]): string =>
    typeof part === 'object' && part !== null ? `(${valueLabel(part)})` : valueLabel(part);
  const parts = Array.isArray(value)
    ? value.map(inner)
    : Object.entries(value).map(([key, part]) => `${key} ${inner(part)}`);
  return parts.join(', ') || 'default';
}

/** Gathers the axes' values as cells go by. With several runners, the runner is an axis too. */
export class AxisIndex {
  readonly axes: Axis[];
  private readonly positions: Map<string, number>[];

  constructor(names: readonly string[], severalRunners: boolean) {
    const all = severalRunners && !names.includes('runner') ? [...names, 'runner'] : names;
    this.axes = all.map((name) => ({ name, values: [] }));
    this.positions = all.map(() => new Map());
  }

  /** The cell's position on each axis. */
  place(cell: Pick<Cell, 'params' | 'runner'>): number[] {
    return this.axes.map(({ name, values }, axis) => {
      const value = name === 'runner' ? cell.runner : cell.params[name];
      const key = JSON.stringify(value) ?? '';
      const position = this.positions[axis].get(key) ?? values.push(valueLabel(value)) - 1;
      this.positions[axis].set(key, position);
      return position;
    });
  }
}
