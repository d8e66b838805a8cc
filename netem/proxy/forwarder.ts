import { lookup } from 'node:dns/promises';
import type { Link } from '../model/link.ts';
import type { LinkPlan, Side } from '../spec.ts';

export interface Address {
  host: string;
  port: number;
}

export interface ProxyOptions {
  protocol: 'udp' | 'tcp';
  /** Port 0 takes a free one. */
  listen: Address;
  to: Address;
  /** Beside `udp`, also forwards TCP to here over the same link, from a free port. */
  fallback?: Address | undefined;
  plan: LinkPlan;
}

/** What really left the proxy. */
export type Delivered = Record<Side, { deliveredPackets: number; deliveredBytes: number }>;

/** The sockets of one proxy port. All its clients share one link, as devices behind one router do. */
export interface Forwarder {
  readonly port: number;
  readonly link: Link;
  readonly delivered: Delivered;
  lift(): void;
  close(): Promise<void>;
}

export function nothingDelivered(): Delivered {
  return { up: { deliveredPackets: 0, deliveredBytes: 0 }, down: { deliveredPackets: 0, deliveredBytes: 0 } };
}

/** Prefers IPv4, where most programs on `localhost` listen. */
export async function addressOf(host: string): Promise<{ address: string; family: number }> {
  const addresses = await lookup(host, { all: true });
  return addresses.find(({ family }) => family === 4) ?? addresses[0];
}
