import type { RoundTripRecording } from '../recordings/recording.ts';
import type { DirectionSpec, LinkSpec, Rate, Side } from '../spec.ts';
import { ChanceDice, type Dice, lossDice, meanLoss } from './dice.ts';
import { deviation, remainderOfDraw } from './distribution.ts';
import { Outages } from './outages.ts';
import { CapacityQueue, excessDelay } from './playback.ts';
import { CorrelatedRandom, deriveSeed } from './random.ts';
import { Slots } from './slots.ts';

const ETHERNET_HEADER = 14;

/** Each kind of draw has its own seed, so that adding loss to a link leaves its jitter as it was. */
const Branch = { delay: 0, loss: 1, duplicate: 2, corrupt: 3, reorder: 4, slot: 5, outage: 6 } as const;

function serialisation({ bitsPerSecond, packetOverhead, cellSize, cellOverhead }: Rate, frameBytes: number): number {
  const bytes = Math.max(0, frameBytes + packetOverhead);
  const onWire = cellSize > 0 ? Math.ceil(bytes / cellSize) * (cellSize + cellOverhead) : bytes;
  return (onWire * 8000) / bitsPerSecond;
}

/**
 * One direction's settings at work, for as long as they hold. `time` is match time: before 0, there is no timed
 * outage, and a recording is at its best.
 */
export class Conditions {
  readonly spec: DirectionSpec;
  readonly roundTrip: number;
  readonly loss: Dice;
  readonly duplicate: ChanceDice;
  readonly corrupt: ChanceDice;
  /** The long-run chance that a packet is lost or corrupted outside an outage. */
  readonly failure: number;
  private readonly side: Side;
  private readonly reorder: ChanceDice;
  private readonly jitter: CorrelatedRandom;
  private readonly outages: Outages | null;
  private readonly slots: Slots | null;
  private readonly probes: RoundTripRecording | null;
  private readonly capacity: CapacityQueue | null;
  private readonly offset: number;
  private sinceReorder = 0;

  /** `sideSeed` is the same through a match, so an event that keeps `burst` keeps its outages where they were. */
  constructor(link: LinkSpec, side: Side, sideSeed: number, phase: number, traceShift: number) {
    const spec = link[side];
    const { loss, slot, replay } = spec;
    const seed = (branch: number): number => deriveSeed(deriveSeed(sideSeed, branch), phase);
    this.spec = spec;
    this.side = side;
    this.roundTrip = link.up.delay + link.down.delay;
    this.loss = lossDice(loss, seed(Branch.loss));
    this.duplicate = new ChanceDice(spec.duplicate, seed(Branch.duplicate));
    this.corrupt = new ChanceDice(spec.corrupt, seed(Branch.corrupt));
    this.failure = 1 - (loss.model === 'burst' ? 1 : 1 - meanLoss(loss)) * (1 - this.corrupt.chance);
    this.reorder = new ChanceDice(spec.reorder, seed(Branch.reorder));
    this.jitter = new CorrelatedRandom(seed(Branch.delay), spec.delayCorrelation);
    this.outages =
      loss.model === 'burst' ? new Outages(loss.share, loss.duration, deriveSeed(sideSeed, Branch.outage)) : null;
    this.slots = slot && new Slots(slot, seed(Branch.slot));
    this.probes = replay?.recording.kind === 'roundTrips' ? replay.recording : null;
    this.capacity = replay?.recording.kind === 'capacity' ? new CapacityQueue(replay.recording) : null;
    this.offset = (replay?.offset ?? 0) + traceShift;
  }

  inOutage(time: number): boolean {
    if (time < 0) return false;
    if (this.outages?.covers(time)) return true;
    return this.probes !== null && Number.isNaN(excessDelay(this.probes, this.side, time + this.offset));
  }

  /** The delay with no jitter and no queue. */
  steadyDelay(time: number): number {
    if (this.probes === null || time < 0) return this.spec.delay;
    return Math.max(0, this.spec.delay + (excessDelay(this.probes, this.side, time + this.offset) || 0));
  }

  /** Whether netem's `reorder` sends this packet at once. */
  jumpsQueue(): boolean {
    if (this.spec.gap === 0) return false;
    const jumps = this.sinceReorder >= this.spec.gap - 1 && this.reorder.roll();
    this.sinceReorder = jumps ? 0 : this.sinceReorder + 1;
    return jumps;
  }

  /** When a frame sent at `now` is through, if the last one before it is through at `queueEnd`. */
  ready(now: number, time: number, frameBytes: number, queueEnd: number): number {
    const { rate, ordered } = this.spec;
    let ready = now + Math.max(0, this.steadyDelay(time) + this.drawJitter());
    if (this.capacity && time >= 0) ready += this.capacity.wait(time + this.offset, frameBytes - ETHERNET_HEADER);
    if (rate) return Math.max(ready, queueEnd) + serialisation(rate, frameBytes);
    return ordered ? Math.max(ready, queueEnd) : ready;
  }

  departure(now: number, ready: number, frameBytes: number): number {
    return this.slots ? this.slots.departure(now, ready, frameBytes) : ready;
  }

  private drawJitter(): number {
    const { jitter, distribution, delayCorrelation } = this.spec;
    if (jitter === 0) return 0;
    const u = this.jitter.next();
    return jitter * deviation(distribution, delayCorrelation > 0 ? remainderOfDraw(distribution, jitter, u) : u);
  }
}
