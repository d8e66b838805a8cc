// The addresses that WebRTC answers name. Players must be able to reach one of them, or they never connect.
import { BlockList, isIPv4 } from 'node:net';
import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';

export const ANY_ADDRESS = ['0.0.0.0', '::'];

function rangesOf(subnets: string): (address: string) => boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv4(address) ? 'ipv4' : 'ipv6');
  const list = new BlockList();
  for (const [address, bits] of subnets.split(' ').map((subnet) => subnet.split('/'))) {
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return (address) => list.check(address, familyOf(address));
}

const isLoopback = rangesOf('127.0.0.0/8 ::1/128');
const isPrivate = rangesOf('10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 fc00::/7 fe80::/10');

/**
 * What a relay on `host` announces without a public IP, if all of it is private; else nothing. Where there is IPv4, only
 * that is judged, since many players have no IPv6.
 */
export function onlyPrivateAddresses(
  host: string,
  interfaces: NodeJS.Dict<Pick<NetworkInterfaceInfo, 'address'>[]> = networkInterfaces(),
): string[] {
  const own = Object.values(interfaces).flatMap((each = []) => each.map(({ address }) => address));
  const announced = (ANY_ADDRESS.includes(host) ? own : [host]).filter((address) => !isLoopback(address));
  const judged = announced.some(isIPv4) ? announced.filter(isIPv4) : announced;
  return judged.every(isPrivate) ? judged : [];
}
