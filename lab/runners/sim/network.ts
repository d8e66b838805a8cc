import TinyQueue from 'tinyqueue';
import { Link, type LinkAchieved, type Side } from '../../../netem/index.ts';
import { everyoneIn, type MatchPlan, type TransportName } from '../../plan/match-plan.ts';
import { DataChannel } from './data-channel.ts';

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

/** What a transport wraps around a message above UDP or TCP: a masked frame, or nothing. */
const WRAPPING_BYTES = { websocket: 6, udp: 0 } as const;

/** What a browser, its transport and the relay's add to each way, in ms. Browsers cannot play over plain UDP. */
const HANDLING = { webrtc: 1.5, websocket: 1.5, udp: 0 } as const;

/** Every player's link, and the packets under way. */
export class VirtualNetwork {
  /** When a data channel that holds messages back may let some go. */
  nextReleaseAt = Number.POSITIVE_INFINITY;
  private readonly links: Link[];
  /** That of each player's latest connection. */
  private readonly transports: TransportName[] = [];
  /** Of the players whose transport is WebRTC. */
  private readonly channels = new Map<number, Record<Side, DataChannel>>();
  private readonly inFlight = new TinyQueue<InFlight>([], (a, b) => a.at - b.at || a.order - b.order);
  private sent = 0;

  constructor(
    private readonly plan: MatchPlan,
    private readonly onPacket?: (packet: SimulatedPacket) => void,
  ) {
    this.links = everyoneIn(plan).map(
      ({ link }) => new Link(link, plan.transport === 'websocket' ? 'stream' : 'datagram'),
    );
    for (const link of this.links) link.impair();
  }

  get nextArrivalAt(): number {
    return this.inFlight.peek()?.at ?? Number.POSITIVE_INFINITY;
  }

  takeArrival(): InFlight {
    return this.inFlight.pop() as InFlight;
  }

  send(player: number, side: Side, bytes: Uint8Array, now: number): void {
    const transport = this.transports[player];
    if (transport === 'webrtc') {
      const releaseAt = this.channels.get(player)?.[side].send(bytes, now) ?? Number.POSITIVE_INFINITY;
      this.nextReleaseAt = Math.min(this.nextReleaseAt, releaseAt);
    } else {
      this.launch(
        player,
        side,
        bytes,
        now,
        this.links[player][side].send(now, bytes.length + WRAPPING_BYTES[transport]),
      );
    }
  }

  /** When the answer to a packet of a handshake arrives, or never. It is neither queued nor booked. */
  exchange(player: number, now: number): number {
    const { up, down } = this.links[player].wires;
    const arrivedAt = up.acknowledge(now);
    return Number.isFinite(arrivedAt) ? down.acknowledge(arrivedAt) : arrivedAt;
  }

  /** A new connection has nothing under way, and knows nothing of earlier losses. */
  open(player: number, transport: TransportName): void {
    for (const packet of this.takeAll()) if (packet.player !== player) this.inFlight.push(packet);
    this.links[player].open(transport === 'websocket' ? 'stream' : 'datagram');
    this.transports[player] = transport;
    if (transport === 'webrtc') this.channels.set(player, this.openChannel(player));
    else this.channels.delete(player);
  }

  lets(player: number, transport: TransportName): boolean {
    return transport === 'websocket' || !everyoneIn(this.plan)[player].link.base.blocksUdp;
  }

  release(now: number): void {
    this.nextReleaseAt = Math.min(
      ...[...this.channels.values()].flatMap(({ up, down }) => [up.release(now), down.release(now)]),
    );
  }

  start(origin: number): void {
    for (const link of this.links) link.start(origin);
  }

  /** A stream gives up all that it holds at once; datagrams keep their times. */
  lift(now: number): void {
    for (const link of this.links) link.lift();
    for (const packet of this.takeAll()) {
      this.inFlight.push(this.transports[packet.player] === 'websocket' ? { ...packet, at: now } : packet);
    }
  }

  achieved(player: number): LinkAchieved {
    return this.links[player].achieved();
  }

  private takeAll(): InFlight[] {
    return Array.from({ length: this.inFlight.length }, () => this.takeArrival());
  }

  private openChannel(player: number): Record<Side, DataChannel> {
    const channel = (side: Side): DataChannel =>
      new DataChannel(this.links[player], side, (bytes, sentAt, arrivals) =>
        this.launch(player, side, bytes, sentAt, arrivals),
      );
    return { up: channel('up'), down: channel('down') };
  }

  private launch(player: number, side: Side, bytes: Uint8Array, sentAt: number, arrivals: readonly number[]): void {
    const handling = HANDLING[this.transports[player]];
    for (const at of arrivals) this.inFlight.push({ at: at + handling, order: this.sent++, player, side, bytes });
    this.onPacket?.({ player, side, sentAt, bytes, arrivedAt: Number.isFinite(arrivals[0]) ? arrivals[0] : null });
  }
}
