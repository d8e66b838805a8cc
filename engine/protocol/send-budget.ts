// A data channel queues what its congestion window has no room for, and does not say so. After a loss that window
// is one or two packets a round trip. So each end keeps its own account, and spends less the longer the path is.

/** Bytes a second on a long path. A shorter one gets more, by the square of the ratio. */
const LONG_PATH = { rate: 2400, roundTrip: 320 } as const;
/** SCTP's header of a message takes room in its window too. */
const HEADER_BYTES = 16;
/** Unspent budget is kept for this many ms. */
const SAVED_FOR = 250;
/** The lull grows from nothing at this round trip, by a third of the excess. */
const LULL = { from: 120, longest: 100 } as const;
/** On an idle link only probes call forth answers, so one may be this much later than a round trip. */
const ANSWER_SLACK = 250;
const WINDOW = { least: 1000, most: 32_000 } as const;
/** The path's own round trip is taken to grow by at most this share of the time. A faster rise is a queue. */
const PATH_DRIFT = 0.05;

/** The round trip that is assumed until one is measured, in ms. */
export const UNKNOWN_ROUND_TRIP = 500;

/** What one end may send. All that it sends counts, but a command's first copy is never refused. */
export class SendBudget {
  // A field that will hold fractions starts as no whole number: V8 would recompile all its users at the first fraction.
  sentAt = Number.NEGATIVE_INFINITY;
  /** What is in no hurry waits this long after the latest packet, for another to ride in. */
  lull = Number.NaN;
  /** An acknowledgement that takes longer is overdue. */
  resendDelay = Number.NaN;
  private unqueuedRoundTrip = UNKNOWN_ROUND_TRIP;
  private measuredAt = Number.NEGATIVE_INFINITY;
  /** The most unspent bytes. */
  private savings = Number.NaN;
  /** The share of the savings that is spent, as of `sentAt`. */
  private spent = 0;
  private answeredAt = Number.POSITIVE_INFINITY;
  private earnedWindow = Number.NEGATIVE_INFINITY;

  /** A packet of fewer than `leastBytes` counts as one of that many. */
  constructor(readonly leastBytes = 0) {
    this.fitTo(UNKNOWN_ROUND_TRIP);
  }

  /** How many bytes of a backlog may be under way. */
  get window(): number {
    return Math.max(WINDOW.least, this.savings, this.earnedWindow);
  }

  /** `roundTrip` is how long an acknowledgement that goes at the next step can take. */
  setRoundTrip(roundTrip: number, now: number): void {
    this.fitTo(roundTrip);
    this.unqueuedRoundTrip = Math.min(roundTrip, this.unqueuedRoundTrip + (now - this.measuredAt) * PATH_DRIFT);
    this.measuredAt = now;
  }

  /** The bytes that can be spent while keeping a share of the savings for better uses. It may be negative. */
  spare(now: number, keptShare: number): number {
    return (1 - keptShare - this.spentAt(now)) * this.savings;
  }

  spend(bytes: number, now: number): void {
    // The debt is bounded, so that a burst does not silence the repeats for long after it.
    this.spent = Math.min(1.5, this.spentAt(now) + (HEADER_BYTES + Math.max(bytes, this.leastBytes)) / this.savings);
    this.sentAt = now;
  }

  /** Notes a sign that packets get through. */
  answered(now: number): void {
    this.answeredAt = now;
  }

  /** Nothing has been answered for so long that whatever is sent is lost, or only joins a queue. */
  isHoldingBack(now: number): boolean {
    return this.isOverdue(now - this.answeredAt);
  }

  /** While holding back, even what is in a hurry waits this long after the latest packet. */
  heldPause(now: number): number {
    return Math.max(3 * this.lull, Math.min((now - this.answeredAt) / 32, LULL.longest));
  }

  isOverdue(silence: number): boolean {
    return silence > this.resendDelay + ANSWER_SLACK;
  }

  /** The window doubles in each round trip in which it is full and no queue shows, and halves in one that shows. */
  acknowledged(bytes: number, took: number, wasWindowFull: boolean): void {
    const isPrompt = took <= 1.25 * this.unqueuedRoundTrip + this.lull;
    if (!isPrompt) this.earnedWindow = this.window - bytes / 2;
    else if (wasWindowFull) this.earnedWindow = Math.min(WINDOW.most, this.window + bytes);
  }

  /** A new connection has earned nothing yet. */
  startOver(now: number): void {
    this.earnedWindow = 0;
    this.answeredAt = now;
  }

  private fitTo(roundTrip: number): void {
    const shortness = Math.max(1, LONG_PATH.roundTrip / roundTrip);
    this.savings = (LONG_PATH.rate * shortness * shortness * SAVED_FOR) / 1000;
    this.lull = Math.min(Math.max(0, roundTrip - LULL.from) / 3, LULL.longest);
    this.resendDelay = roundTrip + this.lull;
  }

  private spentAt(now: number): number {
    return Math.max(0, this.spent - (now - this.sentAt) / SAVED_FOR);
  }
}
