import { BlockList } from 'node:net';

const addressOf = (cidr: string): string => cidr.split('/')[0];

function isOnNetworkOf(cidr: string, others: readonly string[]): boolean {
  const networks = new BlockList();
  for (const other of others) networks.addSubnet(addressOf(other), Number(other.split('/')[1]));
  return networks.check(addressOf(cidr));
}

/**
 * Of a container's addresses, the one on a network that `near` is on too and `far` is not. Docker names interfaces in no
 * fixed order, so this is how the two sides of the game's path are told from the control network, which all are on.
 */
export function addressFacing(own: readonly string[], near: readonly string[], far: readonly string[]): string {
  const found = own.find((cidr) => isOnNetworkOf(cidr, near) && !isOnNetworkOf(cidr, far));
  if (!found) throw new Error(`none of ${own.join(', ')} is on a network of its own with ${near.join(', ')}`);
  return addressOf(found);
}
