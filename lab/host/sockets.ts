// The sockets of this machine, from Linux's /proc.
import { readFile } from 'node:fs/promises';

export type Protocol = 'udp' | 'tcp';

export interface OpenSocket {
  readonly protocol: Protocol;
  readonly port: number;
  /** Null for one that is not connected, and so takes what anyone sends. */
  readonly peerPort: number | null;
  /** It is bound to ::1, which 127.0.0.1 does not reach. */
  readonly isOnIpv6Loopback: boolean;
  readonly inode: string;
}

const TABLES = [
  ['udp', 'udp'],
  ['udp', 'udp6'],
  ['tcp', 'tcp'],
  ['tcp', 'tcp6'],
] as const;
const IPV6_LOOPBACK = /^0{24}01000000:/;

const portOf = (address: string): number => Number.parseInt(address.split(':')[1], 16);

async function read([protocol, table]: (typeof TABLES)[number]): Promise<OpenSocket[]> {
  // A kernel without IPv6 lacks its tables.
  const text = await readFile(`/proc/net/${table}`, 'utf8').catch(() => '');
  const rows = text.trim().split('\n').slice(1);
  return rows.map((row) => {
    const [, local, peer, , , , , , , inode] = row.trim().split(/\s+/);
    const isOnIpv6Loopback = IPV6_LOOPBACK.test(local);
    return { protocol, port: portOf(local), peerPort: portOf(peer) || null, isOnIpv6Loopback, inode };
  });
}

export async function openSockets(): Promise<OpenSocket[]> {
  return (await Promise.all(TABLES.map(read))).flat();
}
