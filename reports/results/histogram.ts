import type { Statistic } from './metrics.ts';

/**
 * Samples rounded to three significant digits and at finest to 0.001, so whole numbers below 1,000 are exact. Only
 * the values that occurred are stored, in rising order. `sum` and `max` are of the samples before rounding.
 */
export interface Histogram {
  values: number[];
  counts: number[];
  sum: number;
  max: number;
}

// No logarithm: its last bit may differ between hosts.
function bucketOf(sample: number): number {
  if (sample < 0) return 0 - bucketOf(-sample);
  if (sample < 1) return Math.round(sample * 1000) / 1000;
  if (sample < 10) return Math.round(sample * 100) / 100;
  if (sample < 100) return Math.round(sample * 10) / 10;
  let width = 1;
  while (sample >= width * 1000) width *= 10;
  return Math.round(sample / width) * width;
}

function sorted(buckets: ReadonlyMap<number, number>, sum: number, max: number): Histogram {
  const values = Array.from(Float64Array.from(buckets.keys()).sort());
  return { values, counts: values.map((value) => buckets.get(value) ?? 0), sum, max: values.length > 0 ? max : 0 };
}

/** Samples must be finite, and not negative unless they are `signed`. */
export function histogramOf(samples: Iterable<number>, { signed = false } = {}): Histogram {
  const buckets = new Map<number, number>();
  let sum = 0;
  let max = -Infinity;
  for (const sample of samples) {
    if (!Number.isFinite(sample) || (sample < 0 && !signed)) throw new RangeError(`${sample} cannot be a sample`);
    const bucket = bucketOf(sample);
    buckets.set(bucket, (buckets.get(bucket) ?? 0) + 1);
    sum += sample;
    max = Math.max(max, sample);
  }
  return sorted(buckets, sum, max);
}

export function mergeHistograms(histograms: Iterable<Histogram>): Histogram {
  const buckets = new Map<number, number>();
  let sum = 0;
  let max = -Infinity;
  for (const histogram of histograms) {
    for (const [index, value] of histogram.values.entries()) {
      buckets.set(value, (buckets.get(value) ?? 0) + (histogram.counts[index] ?? 0));
    }
    sum += histogram.sum;
    if (histogram.values.length > 0) max = Math.max(max, histogram.max);
  }
  return sorted(buckets, sum, max);
}

export function sampleCount(histogram: Histogram): number {
  return histogram.counts.reduce((total, count) => total + count, 0);
}

/** The lowest sample that `percent` of all are at or below (the nearest rank); null if there is none. */
export function percentile(histogram: Histogram, percent: number): number | null {
  let remaining = Math.ceil((sampleCount(histogram) * percent) / 100);
  for (const [index, value] of histogram.values.entries()) {
    remaining -= histogram.counts[index] ?? 0;
    if (remaining <= 0) return Math.min(value, histogram.max);
  }
  return null;
}

/** With no samples the count is 0 and the rest null. With no histogram, nothing was measured: the count is null too. */
export function statisticsOf(histogram: Histogram | null): Record<Statistic, number | null> {
  const count = histogram && sampleCount(histogram);
  if (!histogram || !count) return { count, mean: null, p50: null, p95: null, p99: null, max: null };
  return {
    count,
    mean: histogram.sum / count,
    p50: percentile(histogram, 50),
    p95: percentile(histogram, 95),
    p99: percentile(histogram, 99),
    max: histogram.max,
  };
}
