import TinyQueue from 'tinyqueue';
import { type LinkPlan, SIDES, type Side, specsOf } from '../spec.ts';
import { Conditions } from './conditions.ts';
import { PacketCounts } from './packet-counts.ts';
import { deriveSeed, Random } from './random.ts';

/** What became of one datagram, or of one segment of a stream. Times are on the caller's clock. */
export interface PacketFate {
  direction: Side;
  sentAt: number;
  bytes: number;
  /** On a stream, of the first try. `outage` is a timed burst or a recording's lost probe. */
  outcome: Outcome;
  /** None if lost, two if duplicated. On a stream always one: when the receiving program gets it. */
  arrivals: number[];
}

export type Outcome = 'delivered' | 'lost' | 'outage' | 'corrupted' | 'overflow';

/** One direction of a link below the transport: its conditions through the match, its queue and its counts. */
export class Wire {
  readonly tally: PacketCounts;
  /** For draws that belong to no first try of a packet. */
  readonly spare: Random;
  impaired = false;
  /** Match time 0 on the caller's clock. */
  origin = Number.POSITIVE_INFINITY;
  /** The tally's delay sample for the last packet, or -1. */
  sample = -1;
  private readonly side: Side;
  private readonly base: Conditions;
  private readonly changes: { from: number; to: number; conditions: Conditions }[];
  private readonly onPacket: ((fate: PacketFate) => void) | undefined;
  /** When each packet in the queue leaves. Kept only where a limit asks for it. */
  private readonly queue: TinyQueue<number> | null;
  private queueEnd = Number.NEGATIVE_INFINITY;

  constructor(plan: LinkPlan, side: Side, limited: boolean, onPacket?: (fate: PacketFate) => void) {
    const seed = deriveSeed(plan.seed, SIDES.indexOf(side));
    const specs = specsOf(plan);
    const [base, ...changed] = specs.map((spec, phase) => new Conditions(spec, side, seed, phase, plan.traceShift));
    this.tally = new PacketCounts(plan.measureFrom, plan.measureTo);
    this.spare = new Random(deriveSeed(seed, -1));
    this.side = side;
    this.base = base;
    this.changes = plan.changes.map(({ from, to }, index) => ({ from, to, conditions: changed[index] }));
    this.onPacket = onPacket;
    this.queue = limited && specs.some((spec) => spec[side].limit !== null) ? new TinyQueue<number>() : null;
  }

  conditionsAt(time: number): Conditions {
    for (const change of this.changes) if (time >= change.from && time < change.to) return change.conditions;
    return this.base;
  }

  isFull(conditions: Conditions, now: number): boolean {
    const { queue } = this;
    if (!queue) return false;
    while (queue.length > 0 && (queue.peek() as number) <= now) queue.pop();
    return conditions.spec.limit !== null && queue.length >= conditions.spec.limit;
  }

  /** Queues a frame, and returns when it arrives. */
  carry(conditions: Conditions, now: number, frameBytes: number): number {
    if (conditions.jumpsQueue()) return now;
    const ready = conditions.ready(now, now - this.origin, frameBytes, this.queueEnd);
    if (ready > this.queueEnd) this.queueEnd = ready;
    const arrival = conditions.departure(now, ready, frameBytes);
    this.queue?.push(arrival);
    return arrival;
  }

  /** When a transport's acknowledgement that is sent at `now` arrives, or never. It is neither queued nor booked. */
  acknowledge(now: number): number {
    if (!this.impaired) return now;
    const time = now - this.origin;
    const conditions = this.conditionsAt(time);
    const isLost = conditions.inOutage(time) || (conditions.failure > 0 && this.spare.next() < conditions.failure);
    return isLost ? Number.POSITIVE_INFINITY : now + conditions.steadyDelay(time);
  }

  /** Books a packet. `delay` is the wire's own, without a stream's waiting. */
  book(now: number, bytes: number, outcome: Outcome, delay: number, arrivals: readonly number[]): void {
    const { tally } = this;
    const fate = outcome === 'delivered' || outcome === 'overflow' ? outcome : 'lost';
    this.sample = this.impaired ? tally.count(now - this.origin, fate, delay) : -1;
    tally.deliveredPackets += arrivals.length;
    tally.deliveredBytes += arrivals.length * bytes;
    this.onPacket?.({ direction: this.side, sentAt: now, bytes, outcome, arrivals: [...arrivals] });
  }
}
