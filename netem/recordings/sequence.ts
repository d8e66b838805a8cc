import { MOST_ROWS, tooManyRows } from './recording.ts';

const WRAP = 2 ** 16;

/** Counts on where a 16-bit sequence number starts again at 0. */
export class Sequence {
  lowest = Number.POSITIVE_INFINITY;
  highest = Number.NEGATIVE_INFINITY;

  unwrap(number: number, wraps = true): number {
    const turns = wraps && number < WRAP ? Math.max(0, Math.round((this.highest - number) / WRAP)) : 0;
    const counted = number + turns * WRAP;
    this.lowest = Math.min(this.lowest, counted);
    this.highest = Math.max(this.highest, counted);
    if (this.highest - this.lowest >= MOST_ROWS) throw tooManyRows();
    return counted;
  }
}
