import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

/** Whoever reaches control can create and end matches, so off loopback it needs a token. */
export function checkExposure(host: string, token: string | undefined): void {
  const isLoopback =
    host === 'localhost' || (isIP(host) > 0 && loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
  if (!isLoopback && !token) throw new RangeError(`control on ${host} is open to other hosts, so it needs a token`);
}

export function isAuthorised(authorization: unknown, token: string | undefined): boolean {
  if (!token) return true;
  return typeof authorization === 'string' && timingSafeEqual(digest(authorization), digest(`Bearer ${token}`));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
