import { range } from 'd3-array';
import type { Settings } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import type { Assignment } from '../../plan/experiment/assignment.ts';
import type { Experiment } from '../../plan/experiment/experiment.ts';
import { roundStep, tidy, tryParse } from '../search/range.ts';
import {
  assignmentOf,
  checkRange,
  takesWholeNumbers,
  type VariedSetting,
  variedSetting,
} from '../search/varied-setting.ts';
import { Grid, type Point } from './grid.ts';

const MOST_SETTINGS = 5;
const MOST_VALUES = 1000;
/** Without a step, a range is cut into at least this many parts, of a round size. */
const PARTS = 10;

export interface AskedSetting extends VariedSetting {
  readonly step: number | undefined;
}

function parseOne(text: string): AskedSetting {
  const place = `--vary ${text}`;
  const [, path, from, to, step] = /^\s*([^=\s]+)\s*=\s*(.+?)\s*\.\.\s*([^:]+?)\s*(?::(.*))?$/.exec(text) ?? [];
  if (path === undefined) {
    throw new InputError(`${place}: Write PATH=FROM..TO, such as --vary engine.timeout=100ms..400ms.`);
  }
  const setting = variedSetting(path, from, to, place);
  if (step === undefined) return { ...setting, step };
  const size = tryParse(setting, step);
  if (size !== undefined && size >= (setting.high - setting.low) / MOST_VALUES) return { ...setting, step: size };
  throw new InputError(`${place}: Write the step in the unit of the range, and at least a thousandth of it.`);
}

/** Reads each `PATH=FROM..TO` or `PATH=FROM..TO:STEP`. Throws `InputError`. */
export function parseVaried(texts: readonly string[]): AskedSetting[] {
  if (texts.length === 0 || texts.length > MOST_SETTINGS) {
    throw new InputError(`--vary: Name 1 to ${MOST_SETTINGS} settings, such as --vary engine.inputDelay=0..8.`);
  }
  const settings = texts.map(parseOne);
  const twice = settings.find(({ path }, index) => settings.findIndex((other) => other.path === path) < index);
  if (twice) throw new InputError(`${twice.place}: ${twice.path} is varied twice. Keep one range.`);
  const ofTheSearch = settings.find(({ path }) => path === 'seed' || path === 'repeats');
  if (ofTheSearch) throw new InputError(`${ofTheSearch.place}: That would tune luck. Vary a setting of the game.`);
  return settings;
}

function valuesOf({ low, high, step }: AskedSetting, isWhole: boolean): number[] {
  const round = roundStep((high - low) / PARTS);
  const size = step ?? (isWhole ? Math.ceil(round) : round);
  const first = step === undefined ? Math.ceil(low / size) * size : low;
  return [...new Set([low, ...range(first, high, size).map(tidy), high])];
}

/** The values that the settings can take. */
export class TunedSettings {
  readonly grid: Grid;

  private constructor(
    private readonly settings: readonly AskedSetting[],
    private readonly values: readonly number[][],
  ) {
    this.grid = new Grid(values.map(({ length }) => length));
  }

  /** Refuses, before anything is played, an end of a range that the cell cannot take. */
  static async of(settings: readonly AskedSetting[], experiment: Experiment, cell: number): Promise<TunedSettings> {
    const values: number[][] = [];
    for (const setting of settings) {
      const own = valuesOf(setting, await takesWholeNumbers(setting, experiment, cell));
      await experiment.cell(cell, assignmentOf(setting, own[1]));
      await checkRange(setting, experiment, cell);
      values.push(own);
    }
    return new TunedSettings(settings, values);
  }

  assignments(point: Point): Assignment[] {
    return this.settings.map((setting, index) => assignmentOf(setting, this.values[index][point[index]]));
  }

  at(point: Point): Settings {
    const chosen = this.settings.map((setting, index) => ({ ...setting, value: this.values[index][point[index]] }));
    return {
      settings: Object.fromEntries(chosen.map(({ path, value }) => [path, value])),
      written: Object.fromEntries(chosen.map(({ path, value, write }) => [path, write(value)])),
    };
  }
}
