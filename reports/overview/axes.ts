import { greatest } from 'd3-array';
import type { Cell, Params } from '../results/index.ts';

type Value = Params[string] | undefined;

/** One axis of the matrix, with the labels of the values that the run holds, in the matrix's order. */
export interface Axis {
  readonly name: string;
  /** Short: of an object, only what tells it from the axis's other values. */
  readonly values: readonly string[];
  readonly fullValues: readonly string[];
}

/** `80ms`, or `rtt 80ms, loss 1%`. */
export function valueLabel(value: Value): string {
  if (value === undefined) return 'unset';
  if (typeof value !== 'object' || value === null) return String(value);
  const inner = (part: Params[string]): string =>
    typeof part === 'object' && part !== null ? `(${valueLabel(part)})` : valueLabel(part);
  const parts = Array.isArray(value)
    ? value.map(inner)
    : Object.entries(value).map(([key, part]) => `${key} ${inner(part)}`);
  return parts.join(', ') || 'default';
}

/** Each setting in a value by its path, such as `1.network.rtt`. */
function leavesOf(value: Value, path: readonly string[] = []): [path: string, text: string][] {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), valueLabel(value)]];
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, [...path, key]));
}

/** In characters. A label up to this long is left whole. */
const SHORT = 24;

/** The paths that tell the values apart: each the one that splits them most, until no two are alike. */
function tellingPaths(values: readonly ReadonlyMap<string, string>[]): string[] {
  const paths = [...new Set(values.flatMap((leaves) => [...leaves.keys()]))];
  const kinds = (by: readonly string[]): number =>
    new Set(values.map((leaves) => JSON.stringify(by.map((path) => leaves.get(path))))).size;
  const chosen: string[] = paths.includes('name') ? ['name'] : [];
  for (const most = kinds(paths); kinds(chosen) < most; ) {
    chosen.push(greatest(paths, (path: string) => kinds([...chosen, path])) as string);
  }
  return chosen.length > 0 ? paths.filter((path) => chosen.includes(path)) : paths.slice(0, 1);
}

function shortLabels(axis: string, values: readonly Value[]): string[] {
  const full = values.map(valueLabel);
  const isObject = (value: Value): boolean => typeof value === 'object' && value !== null;
  if (values.every((value, index) => !isObject(value) || full[index].length <= SHORT)) return full;
  const leaves = values.map((value) => new Map(isObject(value) ? leavesOf(value) : []));
  const paths = tellingPaths(leaves.filter((_, index) => isObject(values[index])));
  const term = (path: string, text: string): string =>
    path === 'name'
      ? text
      : `${path.replace(/^(\d+)\./, axis === 'players' ? 'P$1 ' : '#$1 ').replace(/\bnetwork\./, '')} ${text}`;
  return leaves.map((own, index) => {
    if (!isObject(values[index])) return full[index];
    const telling = [...own].filter(([path]) => paths.includes(path));
    if (telling.length > 0) return telling.map(([path, text]) => term(path, text)).join(', ');
    return full[index].length <= SHORT
      ? full[index]
      : `no ${paths.map((path) => term(path, '').trim() || path).join(', ')}`;
  });
}

/** Gathers the axes' values as cells go by. With several runners, the runner is an axis too. */
export class AxisIndex {
  private readonly seen: { name: string; values: Value[]; positions: Map<string, number> }[];

  constructor(names: readonly string[], severalRunners: boolean) {
    const all = severalRunners && !names.includes('runner') ? [...names, 'runner'] : names;
    this.seen = all.map((name) => ({ name, values: [], positions: new Map() }));
  }

  /** The cell's position on each axis. */
  place(cell: Pick<Cell, 'params' | 'runner'>): number[] {
    return this.seen.map(({ name, values, positions }) => {
      const value = name === 'runner' ? cell.runner : cell.params[name];
      const key = JSON.stringify(value) ?? '';
      const position = positions.get(key) ?? values.push(value) - 1;
      positions.set(key, position);
      return position;
    });
  }

  /** Once every cell is placed. */
  axes(): Axis[] {
    return this.seen.map(({ name, values }) => ({
      name,
      values: shortLabels(name, values),
      fullValues: values.map(valueLabel),
    }));
  }
}

/** `network.rtt=80ms, device=old-phone`, in short labels. */
export function placeLabel(axes: readonly Axis[], at: readonly number[]): string {
  return axes.map(({ name, values }, axis) => `${name}=${values[at[axis]]}`).join(', ');
}
