import { networkInterfaces } from 'node:os';
import type { Address } from '../../../../../../netem/index.ts';
import { LOOPBACK } from '../../../../../../relay/internal.ts';

const isLoopback = (host: string): boolean => host === 'localhost' || host === '::1' || host.startsWith('127.');
const isEveryAddress = (host: string): boolean => host === '0.0.0.0' || host === '::';

function isThisMachine(host: string): boolean {
  const isAt = ({ address }: { address: string }): boolean => address === host;
  return isLoopback(host) || Object.values(networkInterfaces()).some((addresses) => addresses?.some(isAt));
}

/** All that a page's datagrams may reach in one match: the other pages, and the sockets of the game's server. */
export class Endpoints {
  /** The ports on loopback that stand for a page's connections, each with whether it is still open. */
  readonly relays = new Map<number, boolean>();

  /** `ofServer` gives the addresses that the server's UDP sockets are bound to now. */
  constructor(private readonly ofServer: () => Promise<readonly Address[]>) {}

  /** Undefined if it never was a page's. */
  isRelayOpen({ host, port }: Address): boolean | undefined {
    return host === LOOPBACK ? this.relays.get(port) : undefined;
  }

  /** Where to send what a page addresses to `named`; null unless that is a socket of the server's. */
  async serverAt(named: Address): Promise<Address | null> {
    if (!isThisMachine(named.host)) return null;
    const isNamed = (host: string): boolean =>
      host === named.host || isEveryAddress(host) || (named.host === 'localhost' && isLoopback(host));
    const bound = (await this.ofServer()).find(({ host, port }) => port === named.port && isNamed(host));
    if (!bound) return null;
    return isEveryAddress(bound.host) ? { ...bound, host: LOOPBACK } : bound;
  }
}
