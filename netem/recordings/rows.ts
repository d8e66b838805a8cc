// From a table's columns to probes.
import { min } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { type Column, durationsOf, numbersOf, refusal, toMicroseconds } from '../tables/column.ts';
import { type Columns, NO_VALUE } from '../tables/table.ts';
import { inWholeSeconds, spreadWithinSeconds } from './clock.ts';
import { evenProbes, noProbe, ofTarget, type Probes } from './reading.ts';
import { Sequence } from './sequence.ts';
import { isClock, momentsOf } from './times.ts';

export type Role = 'rtt' | 'sent' | 'date' | 'received' | 'sequence' | 'lost' | 'status' | 'answered' | 'host';

/** The cells that mark a probe as lost. Windows numbers its failures from 11001. */
const LOST_MARKS = {
  lost: /^(1|true|yes|y|x|wahr|vrai|verdadero)$/i,
  answered: /^(0|false|no|n|falsch|faux|falso)$/i,
  status: /time(d ?)?[-_ ]?out|unreach|fail|error|lost|loss|drop|expired|^(no|down|offline|false|110\d\d)$|^no[-_ ]re/i,
};
/** No link that takes this long otherwise ever answers in 0 ms. */
const FAR_FROM_ZERO = 5;

interface Rows {
  sentAt: number[] | null;
  roundTrip: number[];
}

/** The rows that `keep` is true of. */
export function rowsWhere(columns: Columns<Role>, keep: (row: number) => boolean): Columns<Role> {
  const kept = <T>(values: T[]): T[] => values.filter((_, row) => keep(row));
  const entries = Object.entries(columns).map(([role, column]) => [
    role,
    { ...column, cells: kept(column.cells), lines: kept(column.lines) },
  ]);
  return Object.fromEntries(entries);
}

function ofHost(columns: Columns<Role>, target: string | undefined): Columns<Role> {
  // A lost probe may name no host. It belongs to the row above.
  let last = '';
  const hosts = (columns.host?.cells ?? []).map((cell) => {
    if (!NO_VALUE.test(cell)) last = cell.normalize();
    return last;
  });
  const named = [...new Set(hosts)];
  const chosen = new Set(ofTarget(named, (host) => (host ? [host] : []), target));
  return chosen.size === named.length ? columns : rowsWhere(columns, (row) => chosen.has(hosts[row]));
}

/** NaN for a probe with no answer. */
function roundTripsOf(column: Column, isLost: (row: number) => boolean, notes: string[]): number[] {
  const roundTrip = durationsOf(column, notes).map((ms, row) => {
    if (isLost(row) || ms < 0) return Number.NaN;
    if (Number.isFinite(ms) || NO_VALUE.test(column.cells[row])) return ms;
    throw refusal(column, row, 'is not a round trip. Use a number, or nothing for a lost probe.');
  });
  const zero = roundTrip.indexOf(0);
  if (zero < 0 || (min(roundTrip, (ms) => ms || undefined) ?? 0) < FAR_FROM_ZERO) return roundTrip;
  notes.push(`A round trip of 0, as on line ${column.lines[zero]}, is read as a lost probe.`);
  return roundTrip.map((ms) => ms || Number.NaN);
}

function rowsOf(columns: Columns<Role>, notes: string[]): Rows {
  const { rtt, sent, received } = columns;
  const marks = Object.entries(LOST_MARKS).filter(([role]) => role in columns);
  const isLost = (row: number): boolean =>
    marks.some(([role, mark]) => mark.test(columns[role as Role]?.cells[row] ?? ''));
  const [sentAt, receivedAt] = sent ? momentsOf(sent, rtt ? undefined : received, notes) : [null, null];
  const between = (time: number, row: number): number => {
    const roundTrip = toMicroseconds(time - (sentAt as number[])[row]);
    // Some tools write 0 or -1 for an answer that never came.
    if (roundTrip < 0 && time > 0)
      throw refusal(received as Column, row, 'is before the probe was sent. Use one clock.');
    return roundTrip < 0 || isLost(row) ? Number.NaN : roundTrip;
  };
  return { sentAt, roundTrip: rtt ? roundTripsOf(rtt, isLost, notes) : (receivedAt as number[]).map(between) };
}

/** One probe for each sequence number. Only its first answer counts, and a number that is missing was lost. */
function bySequence(rows: Rows, column: Column): Rows {
  const sequence = new Sequence();
  const numbers = numbersOf(column).map((number, row) => {
    if (!Number.isInteger(number) || number < 0)
      throw refusal(column, row, 'is not a sequence number. Count from 0 or 1.');
    return number;
  });
  // Rows need not be in order, so a fall is a wrap only where the numbers reach the end of 16 bits.
  const wraps = numbers.some((number, row) => number < 1000 && numbers[row - 1] > 64_500 && numbers[row - 1] < 65_536);
  const counted = numbers.map((number) => sequence.unwrap(number, wraps));
  const roundTrip = new Array<number>(sequence.highest - sequence.lowest + 1).fill(Number.NaN);
  const sentAt = [...roundTrip];
  counted.forEach((number, row) => {
    const probe = number - sequence.lowest;
    if (rows.sentAt && rows.sentAt[row] !== sentAt[probe] && !Number.isNaN(sentAt[probe]) && probe === 0) {
      throw refusal(column, row, 'starts the count again. Keep one run in a file, or take this column out.');
    }
    if (!Number.isNaN(roundTrip[probe])) return;
    roundTrip[probe] = rows.roundTrip[row];
    if (rows.sentAt) sentAt[probe] = rows.sentAt[row];
  });
  return { sentAt: rows.sentAt && fillGaps(sentAt), roundTrip };
}

/** Spreads the missing times evenly between their neighbours. */
function fillGaps(times: number[]): number[] {
  let known = 0;
  times.forEach((time, index) => {
    if (Number.isNaN(time)) return;
    const step = (time - times[known]) / (index - known);
    for (let gap = known + 1; gap < index; gap++) times[gap] = times[known] + step * (gap - known);
    known = index;
  });
  return times;
}

/** A column of dates goes in front of one of times of day, and stands alone where there is no other. */
function withDates({ date, ...columns }: Columns<Role>): Columns<Role> {
  const { sent } = columns;
  if (!date) return columns;
  if (!sent) return { ...columns, sent: date };
  if (!/^\d\d?:/.test(sent.cells[0])) return columns;
  return { ...columns, sent: { ...sent, cells: sent.cells.map((cell, row) => `${date.cells[row]} ${cell}`) } };
}

export function probesOf(table: Columns<Role>, target: string | undefined, notes: string[]): Probes {
  if (Object.values(table)[0].cells.length === 0) throw noProbe();
  const columns = withDates(ofHost(table, target));
  const rows = rowsOf(columns, notes);
  const { sentAt, roundTrip } = columns.sequence ? bySequence(rows, columns.sequence) : rows;
  if (!sentAt || !columns.sent) return evenProbes(roundTrip, notes);
  const order = sentAt.map((_, index) => index).sort((a, b) => sentAt[a] - sentAt[b]);
  const sorted = order.map((index) => sentAt[index] - sentAt[order[0]]);
  const isCoarse = isClock(columns.sent) && inWholeSeconds(sorted) && sorted[sorted.length - 1] > 0;
  const times = (isCoarse ? spreadWithinSeconds(sorted) : sorted).map(toMicroseconds);
  if (times.filter((time, index) => time === times[index - 1]).length > times.length / 2) {
    throw new SettingError(
      `Most probes share their time with another in the column ${columns.sent.name}, so they would never be replayed. ` +
        'Save the times with all their digits.',
    );
  }
  return { kind: 'roundTrips', sentAt: times, roundTrip: order.map((index) => roundTrip[index]), notes };
}
