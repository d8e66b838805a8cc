const NEVER = Number.POSITIVE_INFINITY;

/** What tells two SCTP stacks apart here. Times are in ms. */
export interface SctpStack {
  /** The least that the timeout exceeds the round trip by. */
  readonly minMargin: number;
  readonly minTimeout: number;
  readonly maxTimeout: number;
  /** The least that a loss leaves of the window, in packets. */
  readonly packetsAfterLoss: number;
  /** The most that the window grows back to once it was cut, in packets. Fitted to echoes between Chromium and the relay. */
  readonly packetsRegained: number;
  /** The most holes that the other end's acknowledgements can name. Packets beyond them go unanswered. */
  readonly holesNamed: number;
  /** With next to no margin, the timer fires in vain during one skip in this many. Fitted to matches in browsers. */
  readonly skipsPerTimeout: number;
  /** With a full window it says again what a timeout gave up: once a round trip, or this often if that is longer. */
  readonly reminderGap: number | null;
}

/** Chromium's dcSCTP. Its `min_rtt_variance` of 220 ms comes to a margin of half that. */
export const BROWSER_STACK: SctpStack = {
  minMargin: 110,
  minTimeout: 400,
  maxTimeout: 3000,
  packetsAfterLoss: 4,
  packetsRegained: NEVER,
  holesNamed: 280,
  skipsPerTimeout: NEVER,
  reminderGap: 200,
};
/** usrsctp, as libdatachannel sets it up. */
export const RELAY_STACK: SctpStack = {
  minMargin: 10,
  minTimeout: 200,
  maxTimeout: 10_000,
  packetsAfterLoss: 2,
  packetsRegained: 2.25,
  // Chromium names 20. In matches the relay's messages waited as if it were twice that.
  holesNamed: 40,
  skipsPerTimeout: 3,
  reminderGap: null,
};

/** The room for chunks in one packet. */
export const MTU = 1172;
const FIRST_WINDOW = 10 * MTU;
const FIRST_TIMEOUT = 1000;
/** A packet counts as lost once this many later ones are answered. */
const STRIKES = 3;

interface Flight {
  readonly sentAt: number;
  readonly bytes: number;
  readonly isLost: boolean;
  /** Never, if it or its acknowledgement is lost. A later one's then speaks for it. */
  readonly answeredAt: number;
  strikes: number;
}

/**
 * An SCTP sender's congestion control (RFC 9260) on a channel that never resends (RFC 3758). Such a channel still holds
 * messages back while too many bytes are unacknowledged: under loss, and for a while after an outage.
 */
export class CongestionWindow {
  private flights: Flight[] = [];
  private inFlight = 0;
  /** Not whole at first, as in `SendBudget`. */
  private size = Number.NaN;
  private threshold = NEVER;
  /** The window is cut once for all that was sent until this time, and does not grow before that is settled. */
  private recoversPast: number | null = null;
  private roundTrip = Number.NaN;
  private variation = 0;
  private backOff = 1;
  private timesOutAt = NEVER;
  /** Packets that were given up. The receiver is told to skip them one run at a time, each taking a round trip. */
  private readonly holes: { sentAt: number; skippedAt: number }[] = [];
  private skippedAt = -NEVER;
  private skips = 0;
  private remindsAt = NEVER;
  private remindedAt = NEVER;

  constructor(private readonly stack: SctpStack) {
    this.size = FIRST_WINDOW;
  }

  /** When the room may next change. */
  get nextChangeAt(): number {
    const at = Math.min(this.holes.length > 0 ? this.holes[0].skippedAt : NEVER, this.timesOutAt, this.remindedAt);
    if (this.holes.length >= this.stack.holesNamed) return at;
    for (const { answeredAt } of this.flights) {
      if (answeredAt < NEVER) return Math.min(at, Math.max(answeredAt, this.skippedAt));
    }
    return at;
  }

  /** How many bytes may be sent now. */
  roomAt(now: number): number {
    for (let at = this.nextChangeAt; at <= now; at = this.nextChangeAt) {
      if (at === this.timesOutAt) this.timeOut(at);
      else if (at === this.remindedAt) this.reminded(at);
      else if (this.holes.length > 0 && at === this.holes[0].skippedAt) this.skip(at);
      else this.answer(at);
    }
    return this.size - this.inFlight;
  }

  sent(sentAt: number, bytes: number, isLost: boolean, answeredAt: number): void {
    this.flights.push({ sentAt, bytes, isLost, answeredAt, strikes: 0 });
    this.inFlight += bytes;
    if (this.timesOutAt === NEVER) this.timesOutAt = sentAt + this.timeout;
  }

  /** For a message that finds no room. `exchange` tells when a packet that goes now is answered. */
  remind(now: number, exchange: () => number): void {
    const { reminderGap } = this.stack;
    if (reminderGap === null || now < this.remindsAt) return;
    this.remindedAt = Math.min(this.remindedAt, exchange());
    this.remindsAt = now + Math.min(reminderGap, this.roundTrip || NEVER);
  }

  /** The answer acknowledges what was given up, which grows the window as if it had arrived. */
  private reminded(at: number): void {
    this.remindsAt = this.remindedAt = NEVER;
    this.backOff = 1;
    this.progress(at, MTU, at);
  }

  private answer(at: number): void {
    const { flights } = this;
    const wasFull = this.inFlight + MTU >= this.size;
    let missing = 0;
    let givenUp: Flight | undefined;
    for (;;) {
      const flight = flights[missing];
      if (flight.isLost && ++flight.strikes < STRIKES) {
        missing++;
        continue;
      }
      if (missing === 0) flights.shift();
      else flights.splice(missing, 1);
      this.inFlight -= flight.bytes;
      if (flight.isLost) givenUp = flight;
      if (flight.answeredAt === NEVER) continue;
      const roundTrip = flight.answeredAt - flight.sentAt;
      this.measure(roundTrip);
      if (givenUp) this.lose(givenUp, roundTrip, at);
      else if (missing + this.holes.length === 0) this.progress(flight.sentAt, wasFull ? flight.bytes : 0, at);
      return;
    }
  }

  private measure(roundTrip: number): void {
    if (Number.isNaN(this.roundTrip)) this.roundTrip = roundTrip;
    this.variation += (Math.abs(roundTrip - this.roundTrip) - this.variation) / 4;
    this.roundTrip += (roundTrip - this.roundTrip) / 8;
    this.backOff = 1;
    this.remindsAt = NEVER;
  }

  private get timeout(): number {
    return Math.min(this.backOff * Math.max(this.patience, this.stack.minTimeout), this.stack.maxTimeout);
  }

  /** How long an answer may take. */
  private get patience(): number {
    if (Number.isNaN(this.roundTrip)) return FIRST_TIMEOUT;
    return this.roundTrip + Math.max(this.stack.minMargin, 4 * this.variation);
  }

  private lose({ sentAt }: Flight, roundTrip: number, at: number): void {
    this.addHole(sentAt, roundTrip, at);
    if (this.recoversPast !== null) return;
    this.threshold = Math.max(this.size / 2, this.stack.packetsAfterLoss * MTU);
    this.size = this.threshold;
    this.recoversPast = at;
    this.timesOutAt = at + this.timeout;
  }

  private addHole(sentAt: number, roundTrip: number, at: number): void {
    this.holes.push({ sentAt, skippedAt: Math.max(at, this.holes.at(-1)?.skippedAt ?? 0) + roundTrip });
  }

  private skip(at: number): void {
    const wasBlind = this.holes.length >= this.stack.holesNamed;
    this.holes.shift();
    this.skippedAt = at;
    this.backOff = 1;
    // A skip takes a round trip and so does the timer, which then often wins and frees what could not be answered.
    if (wasBlind) return;
    if (++this.skips % this.stack.skipsPerTimeout === 0) this.collapse();
    this.progress(this.holes[0]?.sentAt ?? this.flights[0]?.sentAt ?? at, 0, at);
  }

  /** All that was sent before `settled` is settled. Only this grows the window, and puts the timeout off. */
  private progress(settled: number, bytes: number, at: number): void {
    if (settled >= (this.recoversPast ?? 0)) {
      this.recoversPast = null;
      this.size += this.size <= this.threshold ? bytes : (MTU * bytes) / this.size;
      if (this.threshold < NEVER) this.size = Math.min(this.size, this.stack.packetsRegained * MTU);
    }
    this.restartTimer(at);
  }

  private timeOut(at: number): void {
    const recent = this.flights.filter(({ sentAt }) => sentAt + this.patience > at);
    if (recent.length < this.flights.length) this.collapse();
    // The browser's timeout is so long that it may give up all; the relay's spares what is still under way.
    const kept = this.stack === BROWSER_STACK ? [] : recent;
    for (const { sentAt, strikes } of this.flights.slice(0, this.flights.length - kept.length)) {
      if (strikes > 0) this.addHole(sentAt, this.roundTrip, at);
    }
    this.flights = kept;
    this.inFlight = this.flights.reduce((total, { bytes }) => total + bytes, 0);
    this.recoversPast = null;
    this.backOff *= 2;
    this.remindsAt = at;
    this.restartTimer(at);
  }

  private collapse(): void {
    this.threshold = Math.max(this.size / 2, 4 * MTU);
    this.size = MTU;
    this.recoversPast = null;
  }

  private restartTimer(at: number): void {
    this.timesOutAt = this.flights.length + this.holes.length > 0 ? at + this.timeout : NEVER;
  }
}
