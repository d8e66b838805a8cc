import { SettingError } from '../../../netem/index.ts';
import type { Params } from '../../../reports/index.ts';
import { keysOf, startsWith } from './assignment.ts';
import { type Outline, valueAt } from './outline.ts';
import { at, shown, suggest } from './problem.ts';
import { cellSchema } from './schema.ts';
import type { Tree } from './source.ts';
import { appliesTo, isAmong, parseExpectation, type Threshold } from './threshold.ts';

/** The file's thresholds, each known to name a metric and to match a cell. Throws `SettingError`. */
export function checkThresholds(
  outline: Outline,
  cells: readonly { index: number; players: number }[],
  warn: (warning: string) => void,
): Threshold[] {
  return outline.run.thresholds.flatMap((written, index) =>
    at(['thresholds', index], () => {
      const { expect, where } = typeof written === 'string' ? { expect: written, where: {} as Tree } : written;
      const { figure, of } = at(typeof written === 'string' ? [] : ['expect'], () => parseExpectation(expect));
      if (figure.kind !== 'matches') {
        throw new SettingError(`Only \`zerolag load\` measures ${figure.name}. Remove the threshold from this file.`);
      }
      if (outline.varied.some((path) => Object.hasOwn(where, path))) return [];
      const narrowed = Object.keys(where).find((key) => isNarrowedAway(outline, key, where[key]));
      if (narrowed !== undefined) {
        warn(`"${expect}" is not judged: it is for a value of ${narrowed} that --set left out.`);
        return [];
      }
      const onAxes = Object.entries(where).flatMap(([key, wanted]) =>
        at(['where', key], () => onAxis(outline, key, wanted)),
      );
      const threshold = { expect, where: Object.fromEntries(onAxes) };
      const lacks = (cell: (typeof cells)[number]): boolean =>
        typeof of === 'number' && of >= cell.players && appliesTo(threshold, outline.matrix.params(cell.index));
      if (cells.some(lacks)) throw new SettingError(`A cell has no player ${of}. Players count from 0.`);
      return [threshold];
    }),
  );
}

function isNarrowedAway({ run, matrix }: Outline, key: string, wanted: unknown): boolean {
  const isMetIn = (values: readonly unknown[] = []): boolean => values.some((value) => isAmong(value, wanted));
  const axis = matrix.axes.find(({ name }) => name === key);
  return axis !== undefined && isMetIn(run.matrix[key]) && !isMetIn(axis.values);
}

/** A condition in the axis's own spelling; nothing if a setting outside the matrix meets it in every cell. */
function onAxis(outline: Outline, key: string, wanted: unknown): [string, Params[string]][] {
  const { axes } = outline.matrix;
  const axis = axes.find(({ name }) => name === key);
  if (axis) {
    const met = axis.values.filter((value) => isAmong(value, wanted));
    if (met.length > 0) return [[key, met.length === 1 ? met[0] : met]];
    const values = axis.values.slice(0, 20).map(shown).join(', ');
    throw new SettingError(`The threshold matches no cell: none has ${shown(wanted)}. Use one of: ${values}.`);
  }
  const keys = keysOf(key);
  const varies = axes.some(({ name }) => startsWith(keysOf(name), keys) || startsWith(keys, keysOf(name)));
  const fixed = varies ? undefined : valueAt(cellSchema.parse(outline.tree(outline.assignments(0))), keys);
  if (fixed === undefined) {
    const names = axes.map(({ name }) => name);
    throw new SettingError(`The threshold matches no cell: the matrix has no axis "${key}". ${suggest(key, names)}`);
  }
  if (isAmong(fixed, wanted)) return [];
  throw new SettingError(`The threshold matches no cell: all have ${shown(fixed)}. Change or remove it.`);
}
