import { SettingError } from '../../../netem/index.ts';
import type { Params } from '../../../reports/index.ts';
import { digestOf } from './digest.ts';
import { LIMITS } from './limits.ts';
import { type Path, shown } from './problem.ts';
import { runSchema } from './schema.ts';

export interface Axis {
  /** A dotted path. */
  readonly name: string;
  readonly values: readonly Params[string][];
  /** Where it was written; `below` starts with the index of a value. */
  placeOf(below: Path): string;
}

/** The cells of an experiment, in order. None is held: each follows from its index. */
export class Matrix {
  readonly size: number;

  /** Throws `SettingError`. */
  constructor(readonly axes: readonly Axis[]) {
    for (const axis of axes) checkAxis(axis);
    this.size = axes.reduce((size, axis) => size * axis.values.length, 1);
    if (this.size > LIMITS.cells) {
      const [size, most] = [this.size, LIMITS.cells].map((count) => count.toLocaleString('en-US'));
      throw new SettingError(`It has ${size} cells, and the most is ${most}. Shorten or remove an axis.`, ['matrix']);
    }
  }

  /** The index of a cell's value on each axis. The last axis varies fastest. */
  position(cell: number): number[] {
    let stride = this.size;
    return this.axes.map(({ values }) => {
      stride /= values.length;
      return Math.floor(cell / stride) % values.length;
    });
  }

  params(cell: number): Params {
    const position = this.position(cell);
    return Object.fromEntries(this.axes.map(({ name, values }, axis) => [name, values[position[axis]]]));
  }
}

function checkAxis({ name, values }: Axis): void {
  if (Object.hasOwn(runSchema.shape, name.split('.')[0])) {
    throw new SettingError('It belongs to the whole run, so it cannot be an axis. Remove it.', ['matrix', name]);
  }
  const seen = new Set<string>();
  for (const [index, value] of values.entries()) {
    if (seen.has(shown(value))) {
      throw new SettingError(`${shown(value)} is there twice. Remove one; for more matches, set repeats.`, [
        'matrix',
        name,
        index,
      ]);
    }
    seen.add(shown(value));
  }
}

const LONGEST_ID = 120;

/**
 * Names a cell by its params alone, so that it keeps its id when an axis gains values: `network.rtt-80ms_device-old-phone`.
 * Where a file system that ignores case, or a shell, would not keep the params apart, a hash does.
 */
export function cellId(params: Params): string {
  const spelt = Object.entries(params).map(([axis, value]) => [axis, shown(value).replaceAll('%', 'pct')]);
  const readable = spelt.map((words) => words.map(slugOf).join('-')).join('_');
  const exact = spelt.every(([, value]) => /^[a-z0-9.-]*[a-z0-9]$/.test(value)) && readable.length <= LONGEST_ID;
  return exact ? readable || 'default' : `${readable.slice(0, LONGEST_ID)}_${digestOf(params).slice(0, 8)}`;
}

/** Text that is safe in a file's name and in a shell. */
export function slugOf(text: string): string {
  return text.replace(/[^A-Za-z0-9.-]+/g, '-').replace(/^[.-]+(?!\d)|[.-]+$/g, '');
}
