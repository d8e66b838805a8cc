import type { Outcome, Wire } from './wire.ts';

export const SEGMENT_BYTES = 1448;
/** Ethernet, IPv4 and TCP with timestamps. */
const HEADER_BYTES = 66;
// Linux's retransmission timeout: the round trip plus at least 200 ms, doubled on each failure, for 15 tries.
const TIMEOUT_MARGIN = 200;
const LONGEST_TIMEOUT = 120_000;
const TIMEOUTS = 15;
/** RACK waits for the acknowledgement of a later segment, and a quarter of a round trip in case of reordering. */
const RACK_ROUND_TRIPS = 1.25;
/** Followers beyond the initial congestion window are not sent until something is acknowledged. */
const FOLLOWERS = 9;

/** One direction of a TCP connection on a wire. Nothing is lost or reordered: a loss stalls all that follows it. */
export class Stream {
  private readonly wire: Wire;
  private readonly arrival = [0];
  private lastArrival = Number.NEGATIVE_INFINITY;
  private lastSend = Number.NEGATIVE_INFINITY;
  /** The usual time between sends. It stands for the time until the next one, which reveals a loss. */
  private pace = Number.POSITIVE_INFINITY;
  /** When the segment that last timed out is sent for good, and the bytes lost behind it. */
  private resumeAt = Number.NEGATIVE_INFINITY;
  private backlog = 0;

  constructor(wire: Wire) {
    this.wire = wire;
  }

  send(now: number, bytes: number): readonly number[] {
    const pause = now - this.lastSend;
    if (pause > 0) this.pace = this.pace > TIMEOUT_MARGIN ? pause : this.pace + (pause - this.pace) / 8;
    this.lastSend = now;
    let rest = bytes;
    do {
      const size = Math.min(rest, SEGMENT_BYTES);
      rest -= size;
      this.sendSegment(now, size, rest > 0 ? 0 : this.pace);
    } while (rest > 0);
    return this.arrival;
  }

  private sendSegment(now: number, bytes: number, pace: number): void {
    const { wire } = this;
    let outcome: Outcome = 'delivered';
    let delay = 0;
    if (wire.impaired) {
      const carried = wire.carry(wire.conditionsAt(now - wire.origin), now, bytes + HEADER_BYTES);
      outcome = this.firstTry(now - wire.origin);
      delay = carried - now;
      const resent = outcome === 'delivered' ? carried : this.resend(now, bytes, pace);
      this.lastArrival = Math.max(this.lastArrival, carried, resent);
    } else {
      this.lastArrival = now;
      this.resumeAt = now;
    }
    this.arrival[0] = this.lastArrival;
    wire.book(now, bytes, outcome, delay, this.arrival);
  }

  private firstTry(time: number): Outcome {
    const { tally } = this.wire;
    const conditions = this.wire.conditionsAt(time);
    const measured = tally.measures(time);
    if (conditions.inOutage(time)) {
      if (measured) tally.expect(1, 0);
      return 'outage';
    }
    const { loss, corrupt } = conditions;
    const lost = loss.roll(measured);
    if (measured) tally.expect(loss.chance + (1 - loss.chance) * corrupt.chance, loss.clustering + corrupt.clustering);
    if (lost) return 'lost';
    return corrupt.roll() ? 'corrupted' : 'delivered';
  }

  /** When a segment that was lost at `now` arrives after all. */
  private resend(now: number, bytes: number, pace: number): number {
    const { wire } = this;
    const { roundTrip, spec } = wire.conditionsAt(now - wire.origin);
    let timeout = roundTrip + Math.max(TIMEOUT_MARGIN, 4 * spec.jitter);
    let timeouts = 0;
    let sentAt = now;
    if (now < this.resumeAt) {
      // After a timeout, slow start sends the backlog in full segments, twice as many each round trip.
      this.backlog += bytes;
      sentAt = this.resumeAt + roundTrip * Math.ceil(Math.log2(this.backlog / SEGMENT_BYTES / 2 + 1));
      if (sentAt === Number.POSITIVE_INFINITY) return sentAt;
    }
    while (sentAt === now || this.fails(sentAt)) {
      const noticed = timeouts === 0 ? this.revealedAt(sentAt, pace, timeout, roundTrip) : null;
      if (noticed !== null) {
        sentAt = noticed;
        continue;
      }
      sentAt = ++timeouts > TIMEOUTS ? Number.POSITIVE_INFINITY : sentAt + timeout;
      timeout = Math.min(2 * timeout, LONGEST_TIMEOUT);
      this.resumeAt = Math.max(this.resumeAt, sentAt);
      this.backlog = 0;
      if (timeouts > TIMEOUTS) return sentAt;
    }
    return sentAt + wire.conditionsAt(sentAt - wire.origin).steadyDelay(sentAt - wire.origin);
  }

  /** When a later segment that got through makes the sender repeat this one; null if the timeout comes first. */
  private revealedAt(sentAt: number, pace: number, timeout: number, roundTrip: number): number | null {
    const wait = Math.max(1, RACK_ROUND_TRIPS * roundTrip);
    for (let follower = 1; follower <= FOLLOWERS && follower * pace + wait < timeout; follower++) {
      if (!this.fails(sentAt + follower * pace)) return sentAt + follower * pace + wait;
    }
    return null;
  }

  private fails(sentAt: number): boolean {
    const time = sentAt - this.wire.origin;
    const conditions = this.wire.conditionsAt(time);
    return conditions.inOutage(time) || this.wire.spare.next() < conditions.failure;
  }
}
