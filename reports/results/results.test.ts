import fc from 'fast-check';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { formatFigure, histogramOf, mergeHistograms, percentile, reproduceCommand, statisticsOf } from './index.ts';

const seeded = { seed: 1, numRuns: 200 };
const nearestRank = (samples, percent) =>
  samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
const percents = fc.constantFrom(50, 95, 99);

test('percentiles of small whole numbers are exact', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(999), { minLength: 1, maxLength: 300 }), percents, (samples, percent) => {
      expect(percentile(histogramOf(samples), percent)).toBe(nearestRank(samples, percent));
    }),
    seeded,
  );
});

test('any percentile is within half a percent', () => {
  const samples = fc.array(fc.double({ min: 0.1, max: 1e7, noNaN: true }), { minLength: 1 });
  fc.assert(
    fc.property(samples, percents, (samples, percent) => {
      const error = percentile(histogramOf(samples), percent) / nearestRank(samples, percent) - 1;
      expect(Math.abs(error)).toBeLessThanOrEqual(0.00501);
    }),
    seeded,
  );
});

test('merged histograms equal the histogram of all samples', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(100_000))), (parts) => {
      expect(mergeHistograms(parts.map(histogramOf))).toEqual(histogramOf(parts.flat()));
    }),
    seeded,
  );
});

test('no samples give a count of 0, and no measurement gives none', () => {
  expect(statisticsOf(histogramOf([]))).toEqual({ count: 0, mean: null, p50: null, p95: null, p99: null, max: null });
  expect(statisticsOf(null).count).toBeNull();
});

test.each([Number.NaN, -1, Infinity])('%d is refused as a sample', (sample) => {
  expect(() => histogramOf([sample])).toThrow(RangeError);
});

test.each([
  [0.004, 'share', '0.4%'],
  [83.333, 'ms', '83.3 ms'],
  [1, 'steps', '1 step'],
  [12_345.6, 'bytes/s', '12,346 bytes/s'],
  [null, 'ms', 'not measured'],
])('%d %s reads as %s', (value, unit, text) => {
  expect(formatFigure(value, unit)).toBe(text);
});

test("a reproducing command keeps the user's words as words", () => {
  const command = ['run', "my game's $(tests).yaml", '--set', 'network.rtt=80ms'];
  const line = reproduceCommand({ kind: 'matches', command }, { id: 'a;b' });
  expect(parse(line)).toEqual(['zerolag', ...command, '--cell', 'a;b']);
  expect(line).toContain('--set network.rtt=80ms');
});
