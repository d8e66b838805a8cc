import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { type Column, numbersOf, refusal } from './cells.ts';
import { millisecondsPer, unitOf } from './header.ts';

export const NO_ANSWER =
  /^(|-+|\*|#?n\/?a|nan|null|none|inf|lost|loss|(request )?time(d )?-?out\.?|unreachable|failed)$/i;
const WITH_UNIT = /^(<?)\s*(.*\d)\s*([a-zµμ]*)$/i;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|UTC|[+-]\d\d:?\d\d)?$/i;
const TIME_OF_DAY = /^(\d\d?):(\d\d):(\d\d(?:\.\d+)?)$/;
const DAY = 86_400_000;

/** Rounds to microseconds, below which the difference of two large times is noise. */
export function toMicroseconds(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}

/** In ms; NaN for a probe with no answer. */
export function roundTripsOf(column: Column, notes: string[]): number[] {
  const parts = column.cells.map((cell) => (/^\d*\.?\d*$/.test(cell) ? null : WITH_UNIT.exec(cell)));
  const numbers = numbersOf(
    column,
    column.cells.map((cell, row) => parts[row]?.[2] ?? cell),
  );
  const unit = unitOf(column.name);
  if (unit === undefined && !parts.some((part) => part?.[3])) {
    if ((median(numbers.filter((number) => number >= 0)) ?? 1) < 1) {
      throw new SettingError(`The column ${column.name} may be in seconds or in ms. Name it rtt_s or rtt_ms.`);
    }
    notes.push('Its round trips have no unit, and are read as ms.');
  }
  return numbers.map((number, row) => {
    const [, below, , ownUnit] = parts[row] ?? [];
    const ms = number * (ownUnit ? (millisecondsPer(ownUnit.toLowerCase()) ?? Number.NaN) : (unit ?? 1));
    if (Number.isFinite(ms)) return ms < 0 ? Number.NaN : toMicroseconds(below ? ms / 2 : ms);
    if (NO_ANSWER.test(column.cells[row])) return Number.NaN;
    throw refusal(column, row, 'is not a round trip. Use a number, or nothing for a lost probe.');
  });
}

function clockTime(cell: string): number {
  const date = ISO_DATE.exec(cell);
  if (date) {
    const [, day, time, fraction = '0', zone = 'Z'] = date;
    return Date.parse(`${day}T${time}${zone.toUpperCase().replace('UTC', 'Z')}`) + Number(`0.${fraction}`) * 1000;
  }
  const [hours, minutes, seconds] = TIME_OF_DAY.exec(cell.replace(',', '.'))?.slice(1).map(Number) ?? [];
  return ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

function clockTimes(column: Column): number[] {
  const times = column.cells.map(clockTime);
  let last = Number.NEGATIVE_INFINITY;
  return times.map((time) => {
    // A time of day starts again at midnight.
    const counted = time < DAY && last - time > DAY / 2 ? time + DAY * Math.round((last - time) / DAY) : time;
    if (!Number.isNaN(counted)) last = counted;
    return counted;
  });
}

/** Times since 1970 show their unit by their size. Others are judged by the step from row to row. */
function inferUnit(column: Column, times: number[], notes: string[]): number {
  const sinceEpoch = [1000, 1, 1e-3, 1e-6].find((unit) => times[0] * unit > 9e11 && times[0] * unit < 5e12);
  if (sinceEpoch !== undefined || times.length < 2) return sinceEpoch ?? 1;
  const step = median(times.slice(1), (time, row) => Math.abs(time - times[row])) ?? 0;
  if (step > 0 && step < 5e-4) {
    throw new SettingError(`The column ${column.name} seems to count days. Save it in seconds, and name it time_s.`);
  }
  if (step > 2 && step < 16) {
    throw new SettingError(`The column ${column.name} may be in seconds or in ms. Name it time_s or time_ms.`);
  }
  notes.push(`Its times have no unit, and are read as ${step <= 2 ? 'seconds' : 'ms'}.`);
  return step <= 2 ? 1000 : 1;
}

/** The times of sending and, if there are any, of receiving (NaN where there was no answer), in ms. */
export function momentsOf(sent: Column, received: Column | undefined, notes: string[]): [number[], number[] | null] {
  const onClock = sent.cells[0].includes(':');
  const read = (column: Column): number[] => (onClock ? clockTimes(column) : numbersOf(column));
  const check = (column: Column, times: number[], optional: boolean): void => {
    const row = times.findIndex(
      (time, at) => !Number.isFinite(time) && !(optional && NO_ANSWER.test(column.cells[at])),
    );
    if (row >= 0) throw refusal(column, row, 'is not a time. Use a number, or the form 2025-01-31T12:00:00.250.');
  };
  const sentAt = read(sent);
  check(sent, sentAt, false);
  const unit = onClock ? 1 : (unitOf(sent.name) ?? unitOf(received?.name ?? '') ?? inferUnit(sent, sentAt, notes));
  if (!received) return [sentAt.map((time) => time * unit), null];
  const receivedAt = read(received);
  check(received, receivedAt, true);
  const receivedUnit = onClock ? 1 : (unitOf(received.name) ?? unit);
  return [sentAt.map((time) => time * unit), receivedAt.map((time) => time * receivedUnit)];
}
