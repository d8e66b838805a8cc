import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '../../../../../../netem/index.ts';
import { LOOPBACK } from '../../../../../../relay/internal.ts';
import type { Endpoints } from './endpoints.ts';

/** A server offers several addresses, so one that is refused says little until the others have had their turn. */
const REFUSALS = { pause: 500, tolerated: 4 } as const;

export const hostAndPort = ({ host, port }: Address): string => `${host}:${port}`;

export interface AllocationEvents {
  /** `peer` is the sender, by the address that the page knows it by. */
  data(peer: Address, data: Buffer): void;
  /** The connection has nowhere to go, and will not come about. */
  fail(cause: string): void;
}

/** The socket that stands for one WebRTC connection of a page. It exchanges packets with the match's endpoints only. */
export class Allocation {
  private readonly socket = createSocket('udp4');
  /** By the name that the page gave. Null is a refusal, which holds for a while. */
  private readonly routes = new Map<string, Promise<Address | null>>();
  /** The page's name for each socket of the server's that it has reached. */
  private readonly reached = new Map<number, Address>();
  private readonly refusals = new Map<string, number>();
  private hasPeer = false;
  private isOpen = true;
  readonly address: Promise<Address>;

  constructor(
    private readonly endpoints: Endpoints,
    private readonly events: AllocationEvents,
  ) {
    this.socket.on('message', (data, { address: host, port }) => {
      const peer = endpoints.isRelayOpen({ host, port }) ? { host, port } : this.reached.get(port);
      if (peer) events.data(peer, data);
    });
    this.address = once(this.socket.bind(0, LOOPBACK), 'listening').then(() => {
      const { port } = this.socket.address();
      endpoints.relays.set(port, true);
      this.socket.on('error', () => {}).on('close', () => endpoints.relays.set(port, false));
      return { host: LOOPBACK, port };
    });
  }

  async send(peer: Address, data: Buffer): Promise<void> {
    const to = this.endpoints.isRelayOpen(peer) ? peer : await this.routeTo(peer);
    this.hasPeer ||= to !== null;
    if (to && this.isOpen) this.socket.send(data, to.port, to.host);
  }

  close(): void {
    this.isOpen = false;
    this.socket.close();
  }

  private routeTo(peer: Address): Promise<Address | null> {
    const route = this.routes.get(hostAndPort(peer)) ?? this.findRoute(peer);
    this.routes.set(hostAndPort(peer), route);
    return route;
  }

  private async findRoute(peer: Address): Promise<Address | null> {
    const to = await this.endpoints.serverAt(peer);
    if (to) this.reached.set(to.port, peer);
    // A peer that has hung up is the game's own affair.
    else if (this.endpoints.isRelayOpen(peer) === undefined) this.refuse(hostAndPort(peer));
    return to;
  }

  private refuse(name: string): void {
    sleep(REFUSALS.pause, null, { ref: false }).then(() => this.routes.delete(name));
    const count = (this.refusals.get(name) ?? 0) + 1;
    this.refusals.set(name, count);
    if (count > REFUSALS.tolerated && !this.hasPeer) this.events.fail([...this.refusals.keys()].join(', '));
  }
}
