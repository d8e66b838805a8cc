import { deviation, mean } from 'd3-array';
import { reach } from '../../compare/estimate.ts';
import { tidy } from '../search/range.ts';

/** Where a flip lies when the seed changes. */
export interface Spread {
  /** The 99% interval for another seed's flip. */
  readonly low: number;
  readonly high: number;
  /** The flip that each seed gave, the file's own first. */
  readonly flips: readonly number[];
}

/** Student's interval for one more flip, widened to whole steps of `precision` and kept within the range searched. */
export function spreadOf(flips: readonly number[], precision: number, range: Pick<Spread, 'low' | 'high'>): Spread {
  const centre = mean(flips) ?? 0;
  const standardError = (deviation(flips) ?? 0) * Math.sqrt(1 + 1 / flips.length);
  const width = reach([{ difference: 0, standardError, degreesOfFreedom: flips.length - 1 }], 0.005);
  return {
    low: Math.max(range.low, tidy(Math.floor((centre - width) / precision) * precision)),
    high: Math.min(range.high, tidy(Math.ceil((centre + width) / precision) * precision)),
    flips: flips.map(tidy),
  };
}
