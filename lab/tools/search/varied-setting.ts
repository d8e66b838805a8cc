// A setting that `limit` or `tune` varies over a range.
import { type Cell, reproduceCommand } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { type Assignment, keysOf } from '../../plan/experiment/assignment.ts';
import type { Experiment, LoadOptions } from '../../plan/experiment/experiment.ts';
import { cellId } from '../../plan/experiment/matrix.ts';
import { commandOf } from '../../run/run.ts';
import { parseRange, type Range } from './range.ts';

export interface VariedSetting extends Range {
  readonly path: string;
  /** The options that named it, for messages. */
  readonly place: string;
  readonly hasWholeEnds: boolean;
}

/** Throws `InputError`. */
export function variedSetting(path: string, from: string, to: string, place: string): VariedSetting {
  return { ...parseRange(from, to, place), path, place, hasWholeEnds: [from, to].every((end) => /^-?\d+$/.test(end)) };
}

export function assignmentOf({ path, place, write }: VariedSetting, value: number): Assignment {
  return { keys: keysOf(path), value: write(value), placeOf: () => place };
}

/** Refuses an end of the range that the cell cannot take, and a setting that no player of its population would meet. */
export async function checkRange(setting: VariedSetting, experiment: Experiment, cell: number): Promise<void> {
  const low = await experiment.cell(cell, assignmentOf(setting, setting.low));
  const high = await experiment.cell(cell, assignmentOf(setting, setting.high));
  if (low.written.population === undefined || low.fingerprint() !== high.fingerprint()) return;
  throw new InputError(
    `${setting.place}: With this population, ${setting.path} changes no match. Vary another setting, or add --set population=null.`,
  );
}

/** Whether the setting takes no others. A game's option counts as such when both ends are written so. */
export async function takesWholeNumbers(
  setting: VariedSetting,
  experiment: Experiment,
  cell: number,
): Promise<boolean> {
  if (!setting.hasWholeEnds) return false;
  if (setting.path.startsWith('gameOptions.')) return true;
  return experiment.cell(cell, assignmentOf(setting, setting.low + 0.5)).then(
    () => false,
    () => true,
  );
}

/**
 * The command that runs a cell with `changes`, each as `PATH=VALUE`. The axes and the thresholds that the search left
 * out would get in the way of `zerolag run`, so they are set too.
 */
export function commandWith(
  file: string,
  { thresholds, displaced }: Experiment,
  options: LoadOptions,
  { params }: Pick<Cell, 'params'>,
  changes: readonly string[],
): string {
  const set = [
    ...(options.set ?? []),
    ...displaced.axes.map((axis) => `matrix.${axis}=null`),
    ...(displaced.thresholds ? [`thresholds=${JSON.stringify(thresholds)}`] : []),
    ...changes,
  ];
  return reproduceCommand({ command: commandOf(file, { ...options, set }), kind: 'matches' }, { id: cellId(params) });
}
