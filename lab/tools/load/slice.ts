import type { RelayStats } from '../../../relay/index.ts';
import { type Histogram, histogramOf, mergeHistograms } from '../../../reports/index.ts';
import type { SliceCounts } from './generator/plan.ts';

/** The relay and the generator at one moment. */
export interface Reading {
  readonly relay: RelayStats;
  /** In ms; null if the system did not tell. */
  readonly generatorCpuTime: number | null;
}

const COUNTS = ['sent', 'late', 'dropped', 'lost'] as const;
const AMOUNTS = [...COUNTS, 'elapsed', 'cpuTime', 'generatorCpuTime', 'matchTime', 'packets'] as const;
const DISTRIBUTIONS = ['forwardLatency', 'generator.lag', 'relay.eventLoopLag', 'joinTime'] as const;
type Distribution = (typeof DISTRIBUTIONS)[number];
/** Samples wait in a list until there are this many, since merging histograms costs their size. */
const BATCH = 20_000;

/** All that was measured over a stretch of time. Its memory does not grow with the stretch. */
export class Slice {
  /** Times are in ms. `matchTime` is matches × time. `generatorCpuTime` is NaN if it is not known. */
  readonly totals = Object.fromEntries(AMOUNTS.map((name) => [name, 0])) as Record<(typeof AMOUNTS)[number], number>;
  /** How often each occurred. */
  readonly errors = new Map<string, number>();
  residentBytes = 0;
  heapBytes = 0;
  private readonly samples = new Map<Distribution, Samples>(
    DISTRIBUTIONS.map((name) => [name, { merged: histogramOf([]), fresh: [] }]),
  );

  static pool(slices: readonly Slice[]): Slice {
    const pooled = new Slice();
    for (const slice of slices) {
      for (const name of AMOUNTS) pooled.totals[name] += slice.totals[name];
      for (const [error, count] of slice.errors) pooled.addError(error, count);
      for (const [name, held] of pooled.samples) held.merged = mergeHistograms([held.merged, slice.histograms()[name]]);
      pooled.addMemory(slice);
    }
    return pooled;
  }

  addTally(tally: SliceCounts): void {
    for (const name of COUNTS) this.totals[name] += tally[name];
    for (const error of tally.errors) this.addError(error, 1);
    this.addSamples('forwardLatency', tally.latencies);
    this.addSamples('generator.lag', tally.lags);
    this.addSamples('joinTime', tally.joinTimes);
  }

  /** Adds what happened between two readings. */
  addInterval(earlier: Reading, later: Reading): void {
    const [from, to] = [earlier.relay, later.relay];
    const elapsed = to.uptime - from.uptime;
    this.totals.elapsed += elapsed;
    this.totals.cpuTime += to.cpuTime - from.cpuTime;
    this.totals.generatorCpuTime += (later.generatorCpuTime ?? Number.NaN) - (earlier.generatorCpuTime ?? Number.NaN);
    this.totals.matchTime += (elapsed * (from.matches + to.matches)) / 2;
    this.totals.packets += to.packetsIn + to.packetsOut - from.packetsIn - from.packetsOut;
    this.addSamples('relay.eventLoopLag', to.eventLoopLag);
    this.addMemory(to);
  }

  histograms(): Record<Distribution, Histogram> {
    const entries = Array.from(this.samples, ([name, held]) => [name, settle(held)]);
    return Object.fromEntries(entries);
  }

  private addError(error: string, count: number): void {
    this.errors.set(error, (this.errors.get(error) ?? 0) + count);
  }

  private addMemory({ residentBytes, heapBytes }: Pick<RelayStats, 'residentBytes' | 'heapBytes'>): void {
    this.residentBytes = Math.max(this.residentBytes, residentBytes);
    this.heapBytes = Math.max(this.heapBytes, heapBytes);
  }

  private addSamples(name: Distribution, samples: readonly number[]): void {
    const held = this.samples.get(name) as Samples;
    held.fresh.push(...samples);
    if (held.fresh.length > BATCH) settle(held);
  }
}

interface Samples {
  merged: Histogram;
  fresh: number[];
}

function settle(held: Samples): Histogram {
  if (held.fresh.length > 0) held.merged = mergeHistograms([held.merged, histogramOf(held.fresh.splice(0))]);
  return held.merged;
}
