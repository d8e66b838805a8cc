import { SettingError } from '../setting-error.ts';
import { MOST_ROWS, tooManyRows } from '../tables/lines.ts';
import { type Host, NO_TIMES, ofTarget, onlyTotals, type Probes, USUAL_INTERVAL, withoutPauses } from './reading.ts';
import { Sequence } from './sequence.ts';

export interface Totals {
  sent: number;
  received: number;
  /** From the first probe to the last, in ms. */
  duration?: number | undefined;
  line: number;
}

export interface Reply {
  roundTrip: number;
  /** When it was printed; NaN if unknown. */
  time: number;
  upward?: number;
}

/** One run of a program that numbers its probes and sends them at a steady pace. A missing number is a loss. */
export class Run {
  readonly host: Host;
  totals: Totals | null = null;
  /** When its header was printed; NaN if unknown. */
  startedAt = Number.NaN;
  /** The first probe's number; null where the log has no header, and may be an excerpt. */
  private readonly countsFrom: number | null;
  private readonly sequence = new Sequence();
  private readonly replies = new Map<number, Reply>();

  constructor(host: Host, countsFrom: number | null) {
    this.host = host;
    this.countsFrom = countsFrom;
  }

  hasReply(number: number): boolean {
    return this.replies.has(this.sequence.counted(number));
  }

  /** Only a probe's first reply counts. */
  add(number: number, reply: Reply | null): void {
    const counted = this.sequence.unwrap(number);
    if (reply && !this.replies.has(counted)) this.replies.set(counted, reply);
  }

  /** Its probes, checked against its totals. Those of an excerpt are not its own. */
  probes(): (Reply | undefined)[] {
    const { first, totals } = this.extent();
    const count = Math.max(0, this.sequence.highest - first + 1, totals?.sent ?? 0);
    if (count > MOST_ROWS) throw tooManyRows();
    if (totals && totals.received > 0 && this.replies.size === 0) throw onlyTotals();
    if (totals && (totals.received !== this.replies.size || totals.sent !== count)) {
      throw new SettingError(
        `Line ${totals.line} counts ${totals.sent} probes and ${totals.received} replies, but the lines above it show ` +
          `${count} and ${this.replies.size}. Give the whole output, or take out that line if the rest is complete.`,
      );
    }
    return Array.from({ length: count }, (_, index) => this.replies.get(first + index));
  }

  /** When the first probe was sent, and the time between two; NaN where the log does not tell. */
  pace(): { start: number; interval: number } {
    const dated = [...this.replies].filter(([, { time }]) => !Number.isNaN(time));
    const exact = dated.some(([, { time }]) => time % 1000 !== 0);
    const [early, late] = [dated[0], dated.at(-1)].map((probe) => ({
      number: probe?.[0] ?? Number.NaN,
      sentAt: probe ? probe[1].time - (exact ? probe[1].roundTrip : 0) : Number.NaN,
    }));
    const byDates = (late.sentAt - early.sentAt) / (late.number - early.number);
    const { duration = 0, sent = 0 } = this.totals ?? {};
    const byTotals = duration > 0 && sent > 1 ? duration / (sent - 1) : Number.NaN;
    // Dates mislead if they are coarse, or if a pipe held the lines back.
    const interval = byDates > 0 && !(Math.abs(byDates / byTotals - 1) > 0.02) ? byDates : byTotals;
    const start = early.sentAt - (early.number - this.extent().first) * (interval || USUAL_INTERVAL);
    return { start: Number.isNaN(start) ? this.startedAt : start, interval };
  }

  private extent(): { first: number; totals: Totals | null } {
    const { lowest } = this.sequence;
    const isExcerpt = this.countsFrom === null && lowest > 1 && Number.isFinite(lowest);
    return isExcerpt
      ? { first: lowest, totals: null }
      : { first: Math.min(lowest, this.countsFrom ?? 1), totals: this.totals };
  }
}

/** The runs to one host, one after another. */
export function probesOfRuns(all: Run[], target: string | undefined): Probes {
  const runs = ofTarget(all, ({ host }) => host, target).map((run) => ({ probes: run.probes(), ...run.pace() }));
  const usual = runs.find(({ interval }) => interval > 0)?.interval;
  const notes: string[] = [];
  const times: number[] = [];
  const replies: (Reply | undefined)[] = [];
  for (const { probes, start, interval } of runs) {
    const step = interval || (usual ?? USUAL_INTERVAL);
    const last = times.at(-1) ?? Number.NEGATIVE_INFINITY;
    const follows = !(start > last);
    const from = follows ? Math.max(0, last + step) : start;
    if (usual === undefined && (follows || probes.length > 1)) notes.push(NO_TIMES);
    for (const [index, reply] of probes.entries()) {
      times.push(from + index * step);
      replies.push(reply);
    }
    if (times.length > MOST_ROWS) throw tooManyRows();
  }
  const roundTrip = replies.map((reply) => reply?.roundTrip ?? Number.NaN);
  const upward = replies.map((reply) => reply?.upward ?? Number.NaN);
  return { kind: 'roundTrips', sentAt: withoutPauses(times, notes), roundTrip, upward, notes };
}
