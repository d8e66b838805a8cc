import { MOST_ROWS, tooManyRows } from '../tables/lines.ts';

const WRAP = 2 ** 16;

/** Counts on where a 16-bit sequence number starts again at 0. */
export class Sequence {
  lowest = Number.POSITIVE_INFINITY;
  highest = Number.NEGATIVE_INFINITY;

  counted(number: number): number {
    return number + WRAP * (number < WRAP ? Math.max(0, Math.round((this.highest - number) / WRAP)) : 0);
  }

  unwrap(number: number, wraps = true): number {
    const counted = wraps ? this.counted(number) : number;
    this.lowest = Math.min(this.lowest, counted);
    this.highest = Math.max(this.highest, counted);
    if (this.highest - this.lowest >= MOST_ROWS) throw tooManyRows();
    return counted;
  }
}
