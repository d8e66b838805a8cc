import TinyQueue from 'tinyqueue';
import { Link, type LinkAchieved } from '../../../netem/index.ts';
import type { MatchPlan, TransportName } from '../runner.ts';

type Side = 'up' | 'down';

/** One packet of the engine's, in match time. */
export interface SimulatedPacket {
  readonly player: number;
  readonly side: Side;
  readonly sentAt: number;
  readonly bytes: Uint8Array;
  /** Null if it was lost. */
  readonly arrivedAt: number | null;
}

export interface InFlight {
  readonly at: number;
  /** Breaks ties in the order of sending. */
  readonly order: number;
  readonly player: number;
  readonly side: Side;
  readonly bytes: Uint8Array;
}

/** What each transport wraps around a message above UDP or TCP: DTLS and SCTP; a masked frame; nothing. */
const WRAPPING_BYTES: Record<TransportName, number> = { webrtc: 65, websocket: 6, udp: 0 };

/** Every player's link, and the packets under way. */
export class VirtualNetwork {
  private readonly links: Link[];
  private readonly inFlight = new TinyQueue<InFlight>([], (a, b) => a.at - b.at || a.order - b.order);
  private sent = 0;

  constructor(
    private readonly plan: MatchPlan,
    private readonly onPacket?: (packet: SimulatedPacket) => void,
  ) {
    this.links = plan.players.map(({ link }) => new Link(link, plan.transport === 'websocket' ? 'stream' : 'datagram'));
    for (const link of this.links) link.impair();
  }

  get nextArrivalAt(): number {
    return this.inFlight.peek()?.at ?? Number.POSITIVE_INFINITY;
  }

  takeArrival(): InFlight {
    return this.inFlight.pop() as InFlight;
  }

  send(player: number, side: Side, bytes: Uint8Array, now: number): void {
    const arrivals = this.links[player][side].send(now, bytes.length + WRAPPING_BYTES[this.plan.transport]);
    for (const at of arrivals) this.inFlight.push({ at, order: this.sent++, player, side, bytes });
    this.onPacket?.({ player, side, sentAt: now, bytes, arrivedAt: Number.isFinite(arrivals[0]) ? arrivals[0] : null });
  }

  start(origin: number): void {
    for (const link of this.links) link.start(origin);
  }

  /** A stream gives up all that it holds at once; datagrams keep their times. */
  lift(now: number): void {
    for (const link of this.links) link.lift();
    if (this.plan.transport !== 'websocket') return;
    const held = Array.from({ length: this.inFlight.length }, () => this.takeArrival());
    for (const packet of held) this.inFlight.push({ ...packet, at: now });
  }

  achieved(player: number): LinkAchieved {
    return this.links[player].achieved();
  }
}
