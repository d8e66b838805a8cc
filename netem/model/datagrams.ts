import type { Conditions } from './conditions.ts';
import type { Outcome, Wire } from './wire.ts';

/** Ethernet, IPv4 and UDP, as netem counts them. */
export const UDP_HEADER_BYTES = 42;
const NONE: readonly number[] = [];

/** Datagrams on a wire, in the kernel's order: duplicate, loss, corrupt, limit, then reorder or delay. */
export class Datagrams {
  private readonly wire: Wire;
  private readonly once = [0];
  private readonly twice = [0, 0];
  /** Why the last copy did not arrive. */
  private failure: Outcome = 'lost';

  constructor(wire: Wire) {
    this.wire = wire;
  }

  send(now: number, bytes: number): readonly number[] {
    const arrivals = this.wire.impaired ? this.pass(now, bytes + UDP_HEADER_BYTES) : this.arriveOnce(now);
    if (arrivals === NONE) this.wire.book(now, bytes, this.failure, 0, arrivals);
    else this.wire.book(now, bytes, 'delivered', arrivals[0] - now, arrivals);
    return arrivals;
  }

  private pass(now: number, frameBytes: number): readonly number[] {
    const { wire } = this;
    const time = now - wire.origin;
    const conditions = wire.conditionsAt(time);
    const measured = wire.tally.measures(time);
    if (conditions.inOutage(time)) {
      if (measured) wire.tally.expect(1, 0);
      this.failure = 'outage';
      return NONE;
    }
    const duplicated = conditions.duplicate.roll();
    const lost = conditions.loss.roll(measured);
    if (measured) this.expectLoss(conditions);
    this.failure = 'lost';
    // As in the kernel, a duplicate makes up for a loss, and a second copy may be lost in its turn.
    if (lost && !duplicated) return NONE;
    const first = this.carryCopy(conditions, now, frameBytes);
    const copied = duplicated && !lost && wire.spare.next() >= conditions.loss.chance;
    const second = copied ? this.carryCopy(conditions, now, frameBytes) : null;
    if (first === null) return second === null ? NONE : this.arriveOnce(second);
    if (second === null) return this.arriveOnce(first);
    this.twice[0] = Math.min(first, second);
    this.twice[1] = Math.max(first, second);
    return this.twice;
  }

  /** A corrupted copy takes its place in the queue, and then fails the receiver's checksum. */
  private carryCopy(conditions: Conditions, now: number, frameBytes: number): number | null {
    const corrupted = conditions.corrupt.roll();
    const arrival = this.wire.isFull(conditions, now) ? null : this.wire.carry(conditions, now, frameBytes);
    if (arrival !== null && !corrupted) return arrival;
    this.failure = corrupted ? 'corrupted' : 'overflow';
    return null;
  }

  private expectLoss({ loss, duplicate, corrupt }: Conditions): void {
    const copyFails = loss.chance + (1 - loss.chance) * corrupt.chance;
    const ifLost = 1 - duplicate.chance * (1 - corrupt.chance);
    const ifKept = corrupt.chance * (1 - duplicate.chance * (1 - copyFails));
    const weight = ifLost - ifKept;
    this.wire.tally.expect(ifKept + weight * loss.chance, weight * weight * loss.clustering + corrupt.clustering);
  }

  private arriveOnce(time: number): readonly number[] {
    this.once[0] = time;
    return this.once;
  }
}
