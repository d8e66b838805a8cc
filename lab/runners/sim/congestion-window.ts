/** What tells two SCTP stacks apart here. Times are in ms. */
export interface SctpStack {
  readonly minTimeout: number;
  readonly maxTimeout: number;
  /** The least that the timeout exceeds the round trip by. */
  readonly minMargin: number;
}

/** Chromium's dcSCTP. */
export const BROWSER_STACK: SctpStack = { minTimeout: 400, maxTimeout: 3000, minMargin: 220 };
/** usrsctp, as libdatachannel sets it up. Its margin comes of delayed acknowledgements. */
export const RELAY_STACK: SctpStack = { minTimeout: 200, maxTimeout: 10_000, minMargin: 40 };

/** The room for chunks in one packet. */
export const MTU = 1172;
const WINDOW = { first: 10 * MTU, afterLoss: 4 * MTU, afterTimeout: MTU } as const;
const FIRST_TIMEOUT = 1000;
const NEVER = Number.POSITIVE_INFINITY;

interface Flight {
  readonly sentAt: number;
  readonly bytes: number;
  readonly isLost: boolean;
  /** Never, if it or its acknowledgement is lost. A later one's then speaks for it. */
  readonly answeredAt: number;
}

/**
 * An SCTP sender's congestion control (RFC 9260) on a channel that never resends. Such a channel still holds messages
 * back while too many bytes are unacknowledged: under loss, and after an outage until a timeout has passed.
 */
export class CongestionWindow {
  private readonly flights: Flight[] = [];
  private inFlight = 0;
  private size: number = WINDOW.first;
  private threshold = NEVER;
  private recoversAt = 0;
  private roundTrip = Number.NaN;
  private variation = 0;
  private timeout = FIRST_TIMEOUT;
  private timesOutAt = NEVER;
  /** When the receiver will have confirmed that it skips each lost packet. Until then, answers are no progress. */
  private readonly skips: number[] = [];

  constructor(private readonly stack: SctpStack) {}

  /** When the room may next change. */
  get nextChangeAt(): number {
    return Math.min(this.firstAnswered()?.answeredAt ?? NEVER, this.skips[0] ?? NEVER, this.timesOutAt);
  }

  /** How many bytes may be sent now. */
  roomAt(now: number): number {
    for (let at = this.nextChangeAt; at <= now; at = this.nextChangeAt) {
      if (at === this.timesOutAt) this.timeOut(at);
      else if (at === this.skips[0]) this.progress(this.skips.shift() as number);
      else this.answer();
    }
    return this.size - this.inFlight;
  }

  sent(flight: Flight): void {
    this.flights.push(flight);
    this.inFlight += flight.bytes;
    if (this.timesOutAt === NEVER) this.timesOutAt = flight.sentAt + this.timeout;
  }

  private firstAnswered(): Flight | undefined {
    for (const flight of this.flights) if (flight.answeredAt < NEVER) return flight;
    return undefined;
  }

  private answer(): void {
    const wasFull = this.inFlight + MTU >= this.size;
    let hasLost = false;
    let flight: Flight;
    do {
      flight = this.flights.shift() as Flight;
      this.inFlight -= flight.bytes;
      hasLost ||= flight.isLost;
    } while (flight.answeredAt === NEVER);
    const { sentAt, bytes, answeredAt: at } = flight;
    this.measure(at - sentAt);
    if (hasLost) this.lose(at);
    else if (wasFull && at >= this.recoversAt)
      this.size += this.size <= this.threshold ? bytes : (MTU * bytes) / this.size;
    if (this.skips.length === 0) this.progress(at);
  }

  private measure(roundTrip: number): void {
    const { minTimeout, maxTimeout, minMargin } = this.stack;
    if (Number.isNaN(this.roundTrip)) this.roundTrip = roundTrip;
    this.variation += (Math.abs(roundTrip - this.roundTrip) - this.variation) / 4;
    this.roundTrip += (roundTrip - this.roundTrip) / 8;
    const timeout = this.roundTrip + Math.max(minMargin, 4 * this.variation);
    this.timeout = Math.min(Math.max(timeout, minTimeout), maxTimeout);
  }

  private lose(at: number): void {
    this.skips.push(at + this.roundTrip);
    if (at < this.recoversAt) return;
    this.threshold = Math.max(this.size / 2, WINDOW.afterLoss);
    this.size = this.threshold;
    this.recoversAt = at + this.roundTrip;
  }

  private progress(at: number): void {
    this.timesOutAt = this.flights.length + this.skips.length > 0 ? at + this.timeout : NEVER;
  }

  /** All that is in flight is given up. */
  private timeOut(at: number): void {
    this.threshold = Math.max(this.size / 2, WINDOW.afterLoss);
    this.size = WINDOW.afterTimeout;
    this.flights.length = 0;
    this.inFlight = 0;
    this.timeout = Math.min(2 * this.timeout, this.stack.maxTimeout);
    this.timesOutAt = at + this.timeout;
    if (this.skips.length === 0) this.timesOutAt = NEVER;
  }
}
