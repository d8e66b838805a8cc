import { deviation, mean, range } from 'd3-array';
import TinyQueue from 'tinyqueue';
import type { DirectionAchieved, LinkAchieved } from '../achieved.ts';
import { Datagrams, UDP_HEADER_BYTES } from '../model/datagrams.ts';
import { PacketCounts } from '../model/packet-counts.ts';
import { deriveSeed } from '../model/random.ts';
import { Wire } from '../model/wire.ts';
import type { LinkPlan, Side } from '../spec.ts';

/** A packet as seen on both sides of the kernel's netem. */
export interface ObservedPacket {
  sentAt: number;
  /** With all headers, Ethernet's included. */
  frameBytes: number;
  /** Of its first copy; null if it never came out, or came out corrupted. */
  leftAt: number | null;
}

/** The kernel draws its own jitter, so its median is judged against this many of the model's. */
const TRIALS = 24;

function startedWire(plan: LinkPlan, side: Side, origin: number): Wire {
  return Object.assign(new Wire(plan, side, true), { impaired: true, origin });
}

function modelledMedians(plan: LinkPlan, side: Side, origin: number, packets: ObservedPacket[]): number[] {
  return range(TRIALS).flatMap((trial) => {
    const wire = startedWire({ ...plan, seed: deriveSeed(plan.seed, trial) }, side, origin);
    const model = new Datagrams(wire);
    for (const { sentAt, frameBytes } of packets) model.send(sentAt, frameBytes - UDP_HEADER_BYTES);
    return wire.tally.achieved().delay?.expectedP50 ?? [];
  });
}

function observeSide(plan: LinkPlan, side: Side, origin: number, packets: ObservedPacket[]): DirectionAchieved {
  const wire = startedWire(plan, side, origin);
  const model = new Datagrams(wire);
  const seen = new PacketCounts(plan.measureFrom, plan.measureTo);
  const queue = new TinyQueue<number>();
  for (const { sentAt, frameBytes, leftAt } of packets) {
    const time = sentAt - origin;
    const expectedBefore = wire.tally.expectedLost;
    model.send(sentAt, frameBytes - UDP_HEADER_BYTES);
    while (queue.length > 0 && (queue.peek() as number) <= sentAt) queue.pop();
    // netem does not say why it dropped a packet. One that met a full queue (give or take one) overflowed.
    const { limit } = wire.conditionsAt(time).spec;
    const chance = wire.tally.expectedLost - expectedBefore;
    const overflowed = leftAt === null && chance < 0.999 && limit !== null && queue.length >= limit - 1;
    if (overflowed) wire.tally.expectedLost = expectedBefore;
    if (leftAt === null) seen.count(time, overflowed ? 'overflow' : 'lost', 0);
    else {
      seen.count(time, 'delivered', leftAt - sentAt);
      seen.deliveredPackets++;
      seen.deliveredBytes += frameBytes;
      queue.push(leftAt);
    }
  }
  const { expectedLost, expectedLostVariance, certainlyLost } = wire.tally.achieved();
  const achieved = seen.achieved();
  const medians = modelledMedians(plan, side, origin, packets);
  if (achieved.delay && medians.length > 0) {
    achieved.delay.expectedP50 = mean(medians) as number;
    achieved.delay.expectedP50Deviation = deviation(medians) ?? 0;
  }
  return { ...achieved, expectedLost, expectedLostVariance, certainlyLost };
}

/**
 * What the kernel did to these packets, beside what the model makes of the same ones. They come in the order of
 * sending, on the clock of `origin`.
 */
export function observeLink(plan: LinkPlan, origin: number, packets: Record<Side, ObservedPacket[]>): LinkAchieved {
  return {
    backEnd: 'netem',
    up: observeSide(plan, 'up', origin, packets.up),
    down: observeSide(plan, 'down', origin, packets.down),
    approximations: [],
  };
}
