import { InputError } from '../../exit.ts';
import { type Range, roundStep, tidy, tryParse } from '../search/range.ts';

/** How near the two values of an answer are. By default a round number, at most 1/200 of the range. */
export function parsePrecision(range: Range, text: string | undefined): number {
  if (text !== undefined) {
    const precision = tryParse(range, text);
    if (precision !== undefined && precision >= (range.high - range.low) / 1e6) return precision;
    throw new InputError(
      `--precision ${text}: Write it in the unit of --from and --to, and at least a millionth of the range.`,
    );
  }
  return roundStep((range.high - range.low) / 200);
}

/** The multiple of `precision` that is nearest to the middle; undefined once the two are neighbours. */
export function middleOf(one: number, other: number, precision: number): number | undefined {
  const middle = tidy(Math.round((one + other) / 2 / precision) * precision);
  const between = middle > Math.min(one, other) && middle < Math.max(one, other);
  return between && tidy(Math.abs(other - one)) > precision ? middle : undefined;
}
