import { mean, median, quantileSorted } from 'd3-array';
import type { DirectionAchieved } from '../achieved.ts';

/** Counts what one direction did. Times are match times. */
export class PacketCounts {
  sent = 0;
  lost = 0;
  overflow = 0;
  expectedLost = 0;
  expectedLostVariance = 0;
  certainlyLost = 0;
  deliveredPackets = 0;
  deliveredBytes = 0;
  private readonly from: number;
  private readonly to: number;
  private readonly delays: number[] = [];
  private lateness: number[] | null = null;
  private readonly seconds: { sent: number; lost: number; delayed: number; delaySum: number }[] = [];

  constructor(measureFrom: number, measureTo: number) {
    this.from = measureFrom;
    this.to = measureTo;
  }

  measures(time: number): boolean {
    return time >= this.from && time < this.to;
  }

  /** A packet's odds of being lost, and what it adds to the variance beyond an independent draw. */
  expect(chance: number, clustering: number): void {
    this.expectedLost += chance;
    this.expectedLostVariance += chance * (1 - chance) + clustering;
    if (chance === 1) this.certainlyLost++;
  }

  /** Counts a packet, and returns the number of its delay sample, or -1 if it gave none. */
  count(time: number, fate: 'delivered' | 'lost' | 'overflow', delay: number): number {
    if (time < 0 || time >= this.to) return -1;
    const second = this.second(Math.floor(time / 1000));
    second.sent++;
    if (fate === 'lost') second.lost++;
    if (fate === 'delivered') {
      second.delayed++;
      second.delaySum += delay;
    }
    if (time < this.from) return -1;
    this.sent++;
    if (fate === 'delivered') return this.delays.push(delay) - 1;
    this[fate]++;
    return -1;
  }

  /** A real back end says how long after its time a sampled packet left. */
  left(sample: number, lateness: number): void {
    if (sample < 0) return;
    this.lateness ??= [];
    while (this.lateness.length < sample) this.lateness.push(Number.NaN);
    this.lateness[sample] = lateness;
  }

  achieved(): DirectionAchieved {
    const { sent, lost, overflow, expectedLost, certainlyLost, deliveredPackets, deliveredBytes } = this;
    const seconds = Number.isFinite(this.to) ? Math.ceil(this.to / 1000) : this.seconds.length;
    return {
      sent,
      lost,
      overflow,
      expectedLost,
      expectedLostVariance: Math.max(0, this.expectedLostVariance),
      certainlyLost,
      delay: this.delay(),
      lateness: this.latenessSummary(),
      deliveredPackets,
      deliveredBytes,
      seconds: Array.from({ length: seconds }, (_, index) => {
        const { sent, lost, delayed, delaySum } = this.second(index);
        return { sent, lost, meanDelay: delayed > 0 ? delaySum / delayed : null };
      }),
    };
  }

  private second(index: number): PacketCounts['seconds'][number] {
    while (this.seconds.length <= index) this.seconds.push({ sent: 0, lost: 0, delayed: 0, delaySum: 0 });
    return this.seconds[index];
  }

  private delay(): DirectionAchieved['delay'] {
    const { delays, lateness } = this;
    const expectedP50 = median(delays);
    if (expectedP50 === undefined) return null;
    if (!lateness) return { expectedP50, achievedP50: expectedP50, achievedMean: mean(delays) as number };
    const achieved = delays.map((delay, sample) => delay + (lateness[sample] || 0));
    return { expectedP50, achievedP50: median(achieved) as number, achievedMean: mean(achieved) as number };
  }

  private latenessSummary(): DirectionAchieved['lateness'] {
    if (!this.lateness) return null;
    const sorted = this.lateness.filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
    const at = (share: number): number => quantileSorted(sorted, share) as number;
    return { p50: at(0.5), p99: at(0.99), max: at(1) };
  }
}
