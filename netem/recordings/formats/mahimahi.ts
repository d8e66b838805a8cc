import { type Column, numbersOf, refusal } from '../../tables/column.ts';
import type { Reading } from '../reading.ts';

/** A lone column of whole numbers that never fall is a Mahimahi trace. Null if it looks like round trips instead. */
export function capacityOf(column: Column): Reading | null {
  const times = numbersOf(column);
  const faulty = (time: number, row: number): boolean => !Number.isInteger(time) || time < (times[row - 1] ?? 0);
  const faults = times.filter(faulty).length;
  const rises = times.filter((time, row) => time > times[row - 1]).length;
  if (faults > 0 && rises < 10 * faults) return null;
  if (faults > 0) {
    const problem = 'does not fit a Mahimahi trace, whose times are whole ms in rising order. Mend or remove the line.';
    throw refusal(column, times.findIndex(faulty), problem);
  }
  if (times[times.length - 1] === 0)
    throw refusal(column, times.length - 1, 'ends a trace that lasts no time. Add later times.');
  return { kind: 'capacity', opportunities: times };
}
