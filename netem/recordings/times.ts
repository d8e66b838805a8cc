import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { type Column, durationsOf, numbersOf, refusal } from '../tables/column.ts';
import { unitOf } from '../tables/header.ts';
import { NO_VALUE } from '../tables/table.ts';
import { momentAt, timesOf } from './clock.ts';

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

export function isClock({ cells }: Column): boolean {
  return cells[0].includes(':') || momentAt(cells[0])?.length === cells[0].length;
}

/** The times of sending and, if there are any, of receiving (NaN where there was no answer), in ms. */
export function momentsOf(sent: Column, received: Column | undefined, notes: string[]): [number[], number[] | null] {
  const onClock = isClock(sent);
  const withUnits = /\d\s*[mµun]?s$/i.test(sent.cells[0]);
  const columns = received ? [sent, received] : [sent];
  let [sentAt, receivedAt] = columns.map((column) =>
    onClock ? [] : withUnits ? durationsOf(column, notes) : numbersOf(column),
  );
  if (onClock) {
    // Row by row, so that both columns pass midnight together.
    const cells = sent.cells.flatMap((_, row) => columns.map((column) => column.cells[row]));
    const times = timesOf(
      cells.map(momentAt).map((moment, at) => (moment?.length === cells[at].length ? moment : null)),
    );
    [sentAt, receivedAt] = columns.map((_, place) => times.filter((_, at) => at % columns.length === place));
  }
  const check = (column: Column, times: number[], optional: boolean): void => {
    const row = times.findIndex((time, at) => !Number.isFinite(time) && !(optional && NO_VALUE.test(column.cells[at])));
    if (row >= 0) throw refusal(column, row, 'is not a time. Use a number, or the form 2025-01-31T12:00:00.250.');
  };
  check(sent, sentAt, false);
  const inMs = onClock || withUnits;
  const unit = inMs ? 1 : (unitOf(sent.name) ?? unitOf(received?.name ?? '') ?? inferUnit(sent, sentAt, notes));
  if (!received) return [sentAt.map((time) => time * unit), null];
  check(received, receivedAt, true);
  const receivedUnit = inMs ? 1 : (unitOf(received.name) ?? unit);
  return [sentAt.map((time) => time * unit), receivedAt.map((time) => time * receivedUnit)];
}
