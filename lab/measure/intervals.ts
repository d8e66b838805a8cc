import { sum } from 'd3-array';
import jStat from 'jstat';
import { type Interval, type Intervals, sampleCount } from '../../reports/index.ts';
import { gameMetricsIn, type Quotient, rounded, type Tally } from './tally.ts';

/** The normal distribution's 97.5th percentile: every interval here is at 95%. */
const Z = 1.959964;

/** One match's part of a rate or a mean: a sum, and how many things it is a sum over. */
export type MatchPart = readonly [amount: number, per: number];

/** Wilson's interval, from `trials` that are independent, such as matches. A draw may count as half a success. */
export function shareInterval(successes: number, trials: number): Interval {
  const centre = successes + Z ** 2 / 2;
  const reach = Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  const scaled = (count: number): number => rounded(count / (trials + Z ** 2));
  return [successes === 0 ? 0 : scaled(centre - reach), successes === trials ? 1 : scaled(centre + reach)];
}

/** The pooled ratio of two or more matches, with the variance of its `amount` as their scatter shows it. */
function pooled(matches: readonly MatchPart[]): { ratio: number; count: number; variance: number; t: number } {
  const count = sum(matches, ([, per]) => per);
  const ratio = sum(matches, ([amount]) => amount) / count;
  const squares = sum(matches, ([amount, per]) => (amount - ratio * per) ** 2);
  const freedom = matches.length - 1;
  return { ratio, count, variance: (squares * matches.length) / freedom, t: jStat.studentt.inv(0.975, freedom) };
}

/**
 * For a share of commands. Those of one match share their fate, since one stall cancels a run of them, so they count
 * as fewer independent trials: as many as would scatter as the matches do, and at least one for each match.
 */
export function commandShareInterval(matches: readonly MatchPart[], secondsPerMatch: number): Interval {
  if (matches.length === 1) return shareInterval(matches[0][0] / matches[0][1], 1);
  const { ratio, count, variance, t } = pooled(matches);
  // Few failures cannot show how failures bunch. One imagined stall of a second stands in until more are seen.
  const stall = count / (matches.length * secondsPerMatch);
  const bunching = Math.max(1, (variance + stall ** 2) / (count * ratio * (1 - ratio) + stall));
  const trials = Math.max(matches.length, (count / bunching) * (Z / t) ** 2);
  return shareInterval(ratio * trials, trials);
}

/** Student's interval for the mean of all samples, with the match as the unit of chance. One match gives none. */
export function meanInterval(matches: readonly MatchPart[]): Interval | null {
  if (matches.length < 2) return null;
  const { ratio, count, variance, t } = pooled(matches);
  const reach = (t * Math.sqrt(variance)) / count;
  return [rounded(ratio - reach), rounded(ratio + reach)];
}

/** Of a cell or of one of its players, from one tally for each match. What was not measured has no interval. */
export function intervalsOf(matches: readonly Tally[], secondsPerMatch: number): Intervals {
  const intervals: Intervals = {};
  for (const name of ['cancelRate', 'deferRate'] as const) {
    const parts = partsOf(matches, ({ scalars }) => scalars[name]);
    if (parts.length > 0) intervals[name] = commandShareInterval(parts, secondsPerMatch);
  }
  for (const name of ['playableRate', 'winRate'] as const) {
    const shares = partsOf(matches, ({ scalars }) => scalars[name]).map(([amount, per]) => amount / per);
    if (shares.length > 0) intervals[name] = shareInterval(sum(shares), shares.length);
  }
  for (const name of gameMetricsIn(matches)) {
    const interval = meanInterval(
      partsOf(matches, ({ histograms: { [name]: own } }) => own && [own.sum, sampleCount(own)]),
    );
    if (interval) intervals[`${name}.mean`] = interval;
  }
  return intervals;
}

function partsOf(matches: readonly Tally[], read: (tally: Tally) => Quotient | undefined): MatchPart[] {
  return matches.flatMap((tally) => {
    const [amount = 0, per = 0] = read(tally) ?? [];
    return per > 0 ? [[amount, per] as const] : [];
  });
}
