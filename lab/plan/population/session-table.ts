// Reads a table with a row for each real session.
import { group } from 'd3-array';
import {
  type Column,
  durationsOf,
  LONGEST_DELAY,
  numbersOf,
  readTable,
  refusal,
  SettingError,
} from '../../../netem/index.ts';
import { MAX_SCORE, MIN_SCORE } from '../devices/calibration-file.ts';

/** A column of numbers is NaN where a row leaves it empty. Times are in ms and `loss` is a fraction. */
export interface SessionTable {
  readonly rtt: readonly number[];
  readonly jitter?: readonly number[];
  readonly loss?: readonly number[];
  readonly score?: readonly number[];
  readonly weight?: readonly number[];
  readonly segment?: readonly string[];
  readonly notes: readonly string[];
}

const ROLES = {
  rtt: [/^rtt$/, /^(round trip( time)?|ping|latency)$/],
  jitter: [/^jitter$/],
  loss: [/^(packet )?loss( (in )?(rate|pct|percent|percentage|fraction|share|ratio))?$/],
  score: [/^((device|cpu) )?score$/, /^benchmark index$/],
  weight: [/^weight$/],
  segment: [/^segment$/],
};

/** Refuses the first row whose value is missing, unless `optional`, or outside the range. */
function checked(
  column: Column,
  values: number[],
  range: { min: number; max: number; optional?: true },
  remedy: string,
): number[] {
  const { min, max, optional } = range;
  const row = values.findIndex(
    (value, at) => !(value >= min && value <= max) && !(optional && column.cells[at] === ''),
  );
  if (row < 0) return values;
  throw refusal(column, row, `${Number.isNaN(values[row]) ? 'cannot be read' : 'is out of range'}. ${remedy}`);
}

/** A bare 0.5 may be half a percent or half of all, so the header or a larger number must tell which. */
function lossesOf(column: Column, notes: string[]): number[] {
  const numbers = numbersOf(
    column,
    column.cells.map((cell) => cell.replace(/\s*%$/, '')),
  );
  const isBare = (row: number): boolean => !column.cells[row].endsWith('%');
  const inFractions = /fraction|share|ratio/i.test(column.name);
  const firstBare = numbers.findIndex((number, row) => number > 0 && isBare(row));
  if (firstBare >= 0 && !inFractions && !/%|pct|percent/i.test(column.name)) {
    if (!numbers.some((number, row) => number > 1 && isBare(row))) {
      const remedy = 'Name the column loss_percent or loss_fraction, or write the values with %.';
      throw refusal(column, firstBare, `may be a percentage or a fraction. ${remedy}`);
    }
    notes.push(`The column ${column.name} has no unit, and is read as percentages.`);
  }
  return numbers.map((number, row) => (inFractions && isBare(row) ? number : number / 100));
}

/** Names that differ only in letter case are one, as it was first spelled. */
function spelledAlike(names: readonly string[]): string[] {
  const spellings = group(new Set(names), (name) => name.toLowerCase());
  return names.map((name) => spellings.get(name.toLowerCase())?.[0] ?? name);
}

/** Throws `SettingError`. */
export function readSessionTable(path: string): SessionTable {
  return readTable(path, ROLES, 'rtt', ({ rtt, jitter, loss, score, weight, segment }, notes) => {
    const delays = { min: 0, max: LONGEST_DELAY };
    const aTime = `Write a time from 0 to ${LONGEST_DELAY} ms.`;
    // The unit of both is ms unless the table says otherwise, as everywhere in results.
    const table = {
      rtt: checked(rtt, durationsOf(rtt, []), delays, aTime),
      jitter: jitter && checked(jitter, durationsOf(jitter, []), { ...delays, optional: true }, aTime),
      loss: loss && checked(loss, lossesOf(loss, notes), { min: 0, max: 1, optional: true }, 'Write 0% to 100%.'),
      score:
        score &&
        checked(
          score,
          numbersOf(score),
          { min: MIN_SCORE, max: MAX_SCORE, optional: true },
          `Write a number from ${MIN_SCORE} to ${MAX_SCORE}.`,
        ),
      weight: weight && checked(weight, numbersOf(weight), { min: 0, max: 1e15 }, 'Write a number of 0 or more.'),
      segment: segment && spelledAlike(segment.cells),
      notes,
    };
    if (table.weight?.every((value) => value === 0))
      throw new SettingError('Every weight is 0, so nobody can be drawn.');
    return table;
  });
}
