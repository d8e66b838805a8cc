import { range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { createRandom } from '../../engine/index.ts';
import { commandShareInterval, meanInterval, shareInterval } from './intervals.ts';
import { command, measure, quietMatch } from './record.fixture.ts';

test.each([
  [5, 10, 0.2366, 0.7634],
  [0, 20, 0, 0.1611],
  [20, 20, 0.8389, 1],
  [81, 263, 0.2553, 0.3662],
])("%d of %d matches have Wilson's interval", (successes, matches, low, high) => {
  expect(shareInterval(successes, matches)).toEqual([expect.closeTo(low, 3), expect.closeTo(high, 3)]);
});

test("a mean has Student's interval, and none from one match", () => {
  expect(meanInterval([1, 2, 3, 4, 5].map((value) => [value, 1]))).toEqual([1.03676, 4.96324]);
  expect(meanInterval([[3, 1]])).toBeNull();
});

/** Of 1,000 runs of ten matches of 20 s, whose 200 commands fail `bunch` at a time. */
function trials(rate, bunch) {
  const random = createRandom(1);
  const failures = () => bunch * range(200 / bunch).filter(() => random.fraction() < rate).length;
  const runs = range(1000).map(() => range(10).map(() => [failures(), 200]));
  const coverage = (intervals) => intervals.filter(([low, high]) => low <= rate && rate <= high).length / 1000;
  const intervals = runs.map((matches) => commandShareInterval(matches, 20));
  return {
    coverage: coverage(intervals),
    width: sum(intervals, ([low, high]) => high - low) / 1000,
    ifIndependent: coverage(
      runs.map((matches) =>
        shareInterval(
          sum(matches, ([failed]) => failed),
          2000,
        ),
      ),
    ),
  };
}

test.each([
  [0.005, 10],
  [0.05, 10],
  [0.05, 40],
  [0.3, 100],
])('a rate of %d that fails %d commands at a time is covered, which counting each as a trial misses', (rate, bunch) => {
  const { coverage, ifIndependent } = trials(rate, bunch);
  expect(coverage).toBeGreaterThan(0.9);
  expect(ifIndependent).toBeLessThan(0.7);
});

test('commands that do fail one by one get an interval not much wider than they need', () => {
  const { coverage, width } = trials(0.1, 1);
  const [low, high] = shareInterval(200, 2000);
  expect(coverage).toBeGreaterThan(0.95);
  expect(width).toBeLessThan(1.6 * (high - low));
});

test('a cell and its players have intervals of what they measured, which repeats narrow', () => {
  const match = quietMatch();
  const outcomes = ['onTime', 'cancelled', 'onTime', 'onTime'];
  match.record.players[0].events.push(...outcomes.flatMap((outcome, index) => command(index, 1500, 'cancel', outcome)));
  const [one, many] = [1, 20].map((repeats) => measure(...Array(repeats).fill(match)).cell);
  expect(one.intervals.cancelRate).toEqual(shareInterval(0.25, 1));
  const cancelRate = [expect.closeTo(0.16, 1), expect.closeTo(0.36, 1)];
  // Wilson's interval for none of 20: one player loses shots, and the other is never shown the rest.
  const playableRate = [0, expect.closeTo(0.161, 3)];
  expect(many.intervals).toEqual({ cancelRate, playableRate });
  expect(many.players.map(({ intervals }) => intervals)).toEqual([many.intervals, { playableRate }]);
});
