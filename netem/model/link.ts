import type { LinkAchieved } from '../achieved.ts';
import { type LinkPlan, SIDES, type Side, specsOf } from '../spec.ts';
import { Datagrams } from './datagrams.ts';
import { Stream } from './stream.ts';
import { type PacketFate, Wire } from './wire.ts';

export type LinkKind = 'datagram' | 'stream';

export interface Direction {
  /**
   * The times at which `bytes` of payload arrive, on the caller's clock, which must not go back. A datagram has none
   * if lost and two if duplicated. A stream's message always has one, never before the previous message's; it is
   * `Infinity` if the link stays dead. The array is reused by the next call.
   */
  send(now: number, bytes: number): readonly number[];
}

/** A firewall stands before the link, so what it drops is in none of the link's figures. */
const BLOCKED: Direction = { send: () => [] };

/** The seeded model of one player's link. It has no clock and holds no data: it says when each packet arrives. */
export class Link {
  up!: Direction;
  down!: Direction;
  /** For the proxy, which adds what it reads from its clock. */
  readonly wires: Record<Side, Wire>;
  /** What it has carried. One link may carry both, as for a client that falls back on TCP. */
  readonly kinds = new Set<LinkKind>();

  constructor(
    private readonly plan: LinkPlan,
    kind: LinkKind,
    onPacket?: (fate: PacketFate) => void,
  ) {
    const limited = kind === 'datagram';
    this.wires = { up: new Wire(plan, 'up', limited, onPacket), down: new Wire(plan, 'down', limited, onPacket) };
    this.open(kind);
  }

  /** Begins a new connection. A stream knows nothing of an earlier one's backlog and timeouts. */
  open(kind: LinkKind): void {
    this.kinds.add(kind);
    for (const side of SIDES) {
      if (kind === 'stream') this[side] = new Stream(this.wires[side]);
      else this[side] = this.plan.base.blocksUdp ? BLOCKED : new Datagrams(this.wires[side]);
    }
  }

  /** Ends the perfect link of the set-up. Until the origin, the base conditions hold, with no timed outage. */
  impair(): void {
    for (const side of SIDES) this.wires[side].impaired = true;
  }

  /** Says when match time 0 is on the caller's clock. It may lie ahead. */
  start(origin: number): void {
    for (const side of SIDES) this.wires[side].origin = origin;
  }

  /**
   * Makes the link perfect again, for the drain. Datagrams under way keep their times. On a stream, the caller now
   * delivers at once and in order all that it still holds, whatever times it was given.
   */
  lift(): void {
    for (const side of SIDES) this.wires[side].impaired = false;
  }

  achieved(): LinkAchieved {
    const { up, down } = this.wires;
    return {
      backEnd: 'model',
      up: up.tally.achieved(),
      down: down.tally.achieved(),
      approximations: approximationsOf(this.plan, this.kinds.has('stream')),
    };
  }
}

function approximationsOf(plan: LinkPlan, stream: boolean): string[] {
  const directions = specsOf(plan).flatMap(({ up, down }) => [up, down]);
  const sentences = new Set<string>();
  for (const { loss, corrupt, replay, slot, jitter, ecn, limit } of directions) {
    const lostProbes = replay?.recording.kind === 'roundTrips' && replay.recording.lost > 0;
    if (stream && (loss.model !== 'random' || loss.share > 0 || corrupt.share > 0 || lostProbes)) {
      sentences.add(
        'Loss on TCP is modelled as the stalls of retransmission; it does not shrink the congestion window.',
      );
    }
    if (stream && limit !== null) sentences.add('On TCP, `limit` drops nothing: the data waits at the sender.');
    if (corrupt.share > 0) sentences.add('A corrupted packet counts as lost, as after a failed checksum.');
    if (slot && jitter > 0) sentences.add('With jitter, `slot` fills its slots in the order of sending.');
    if (ecn) sentences.add('`ecn` marks nothing: packets are lost as if they did not support ECN.');
  }
  return [...sentences];
}
