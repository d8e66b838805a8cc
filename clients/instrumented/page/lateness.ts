import type { Span } from '../player-plan.ts';
import type { Lateness } from './messages.ts';

const BINS_PER_MS = 4;
const BINS = 100 * BINS_PER_MS;

/** Watches how late a thread is woken in the measured time. Times are in ms on the thread's clock. */
export class LatenessMeter {
  private readonly bins = new Uint32Array(BINS);
  private count = 0;
  private max = 0;
  private origin = Number.POSITIVE_INFINITY;

  constructor(private readonly measured: Span) {}

  start(origin: number): void {
    this.origin = origin;
  }

  woke(dueAt: number, now: number): void {
    if (now < this.origin + this.measured.from || dueAt > this.origin + this.measured.to) return;
    const late = Math.max(0, now - dueAt);
    this.bins[Math.min(Math.floor(late * BINS_PER_MS), BINS - 1)]++;
    this.count++;
    this.max = Math.max(this.max, late);
  }

  summary(): Lateness {
    const { count, max } = this;
    let bin = 0;
    for (let seen = this.bins[0]; seen < 0.95 * count; seen += this.bins[bin]) bin++;
    return { count, max, p95: Math.min(max, (bin + 1) / BINS_PER_MS) };
  }
}
