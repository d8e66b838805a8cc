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

/** Samples must be finite, and not negative unless they are `signed`. */
export function histogramOf(samples: ArrayLike<number>, { signed = false } = {}): Histogram {
  const buckets = new Float64Array(samples.length);
  let sum = 0;
  let max = -Infinity;
  for (let index = 0; index < buckets.length; index++) {
    const sample = samples[index];
    if (!Number.isFinite(sample) || (sample < 0 && !signed)) throw new RangeError(`${sample} cannot be a sample`);
    // Adding 0 turns −0 into 0.
    buckets[index] = bucketOf(sample) + 0;
    sum += sample;
    max = Math.max(max, sample);
  }
  buckets.sort();
  const values: number[] = [];
  const counts: number[] = [];
  for (let index = 0; index < buckets.length; index++) {
    if (index > 0 && buckets[index] === buckets[index - 1]) counts[counts.length - 1]++;
    else {
      values.push(buckets[index]);
      counts.push(1);
    }
  }
  return { values, counts, sum, max: values.length > 0 ? max : 0 };
}

type Buckets = Pick<Histogram, 'values' | 'counts'>;

/** Half against half, so that the time grows little faster than the buckets. */
function mergeBuckets(all: readonly Buckets[], from: number, to: number): Buckets {
  if (to - from < 2) return all[from] ?? { values: [], counts: [] };
  const a = mergeBuckets(all, from, (from + to) >> 1);
  const b = mergeBuckets(all, (from + to) >> 1, to);
  const values: number[] = [];
  const counts: number[] = [];
  for (let inA = 0, inB = 0; inA < a.values.length || inB < b.values.length; ) {
    const ofA = inA < a.values.length ? a.values[inA] : Infinity;
    const ofB = inB < b.values.length ? b.values[inB] : Infinity;
    values.push(Math.min(ofA, ofB));
    counts.push((ofA <= ofB ? (a.counts[inA++] ?? 0) : 0) + (ofB <= ofA ? (b.counts[inB++] ?? 0) : 0));
  }
  return { values, counts };
}

export function mergeHistograms(histograms: readonly Histogram[]): Histogram {
  const { values, counts } = mergeBuckets(histograms, 0, histograms.length);
  let sum = 0;
  let max = -Infinity;
  for (const histogram of histograms) {
    sum += histogram.sum;
    if (histogram.values.length > 0) max = Math.max(max, histogram.max);
  }
  return { values, counts, sum, max: values.length > 0 ? max : 0 };
}

export function sampleCount(histogram: Histogram): number {
  return histogram.counts.reduce((total, count) => total + count, 0);
}

/** The lowest sample that `percent` of all are at or below (the nearest rank); null if there is none. */
export function percentile(histogram: Histogram, percent: number): number | null {
  let remaining = Math.ceil((sampleCount(histogram) * percent) / 100);
  for (let index = 0; index < histogram.values.length; index++) {
    remaining -= histogram.counts[index] ?? 0;
    if (remaining <= 0) return Math.min(histogram.values[index], histogram.max);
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
