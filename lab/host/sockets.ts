// The sockets of this machine, from Linux's /proc.
import { readFile } from 'node:fs/promises';
import { SocketAddress } from 'node:net';

export type Protocol = 'udp' | 'tcp';

export interface OpenSocket {
  readonly protocol: Protocol;
  /** The address that it is bound to: `0.0.0.0` or `::` for all. */
  readonly host: string;
  readonly port: number;
  /** Null for one that is not connected, and so takes what anyone sends. */
  readonly peerPort: number | null;
  readonly inode: string;
}

const TABLES = [
  ['udp', 'udp'],
  ['udp', 'udp6'],
  ['tcp', 'tcp'],
  ['tcp', 'tcp6'],
] as const;

const portOf = (address: string): number => Number.parseInt(address.split(':')[1], 16);

/** The kernel prints it as 32-bit words in its own byte order. */
function hostOf(address: string): string {
  const words = Uint32Array.from(address.match(/\w{8}/g) ?? [], (word) => Number.parseInt(word, 16));
  const bytes = Buffer.from(words.buffer);
  if (bytes.length === 4) return bytes.join('.');
  const groups = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return new SocketAddress({ address: groups, family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
}

async function read([protocol, table]: (typeof TABLES)[number]): Promise<OpenSocket[]> {
  // A kernel without IPv6 lacks its tables.
  const text = await readFile(`/proc/net/${table}`, 'utf8').catch(() => '');
  const rows = text.trim().split('\n').slice(1);
  return rows.map((row) => {
    const [, local, peer, , , , , , , inode] = row.trim().split(/\s+/);
    return { protocol, host: hostOf(local), port: portOf(local), peerPort: portOf(peer) || null, inode };
  });
}

export async function openSockets(): Promise<OpenSocket[]> {
  return (await Promise.all(TABLES.map(read))).flat();
}
