import { SettingError } from '../setting-error.ts';
import { type Column, numbersOf, refusal } from './cells.ts';
import type { Role } from './header.ts';
import { evenProbes, type Reading } from './recording.ts';
import { Sequence } from './sequence.ts';
import { momentsOf, roundTripsOf, toMicroseconds } from './times.ts';

export type Columns = Partial<Record<Role, Column>>;

interface Probes {
  sentAt: number[] | null;
  roundTrip: number[];
}

function rowsAsProbes({ rtt, sent, received, lost }: Columns, notes: string[]): Probes {
  const [sentAt, receivedAt] = sent ? momentsOf(sent, rtt ? undefined : received, notes) : [null, null];
  const between = (time: number, row: number): number => {
    const roundTrip = toMicroseconds(time - (sentAt as number[])[row]);
    // Some tools write 0 or -1 for an answer that never came.
    if (roundTrip < 0 && time > 0)
      throw refusal(received as Column, row, 'is before the probe was sent. Use one clock.');
    return roundTrip < 0 ? Number.NaN : roundTrip;
  };
  const roundTrip = rtt ? roundTripsOf(rtt, notes) : (receivedAt as number[]).map(between);
  lost?.cells.forEach((cell, row) => {
    if (/^(1|true|yes|y|x)$/i.test(cell)) roundTrip[row] = Number.NaN;
  });
  return { sentAt, roundTrip };
}

/** One probe for each sequence number. Only its first answer counts, and a number that is missing was lost. */
function bySequence(rows: Probes, column: Column): Probes {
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

export function probesOf(columns: Columns): Reading {
  const notes: string[] = [];
  const rows = rowsAsProbes(columns, notes);
  const { sentAt, roundTrip } = columns.sequence ? bySequence(rows, columns.sequence) : rows;
  if (!sentAt) return evenProbes(roundTrip, null, notes);
  const order = sentAt.map((_, index) => index).sort((a, b) => sentAt[a] - sentAt[b]);
  const times = order.map((index) => toMicroseconds(sentAt[index] - sentAt[order[0]]));
  if (times.filter((time, index) => time === times[index - 1]).length > times.length / 2) {
    throw new SettingError(
      `Most probes share their time with another in the column ${columns.sent?.name}, so they would never be replayed. ` +
        'Save the times with all their digits.',
    );
  }
  return { kind: 'roundTrips', sentAt: times, roundTrip: order.map((index) => roundTrip[index]), notes };
}
