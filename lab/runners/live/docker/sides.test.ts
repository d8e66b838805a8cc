import { expect, test } from 'vitest';
import { addressFacing } from './sides.ts';

const relay = ['172.18.0.2/16', '192.168.16.2/20'];
const player = ['192.168.0.2/20', '172.18.0.3/16'];
const hop = ['192.168.16.3/20', '172.18.0.4/16', '192.168.0.3/20'];

test('the sides of the path are told from the control network, in any order of interfaces', () => {
  expect(addressFacing(hop, player, relay)).toBe('192.168.0.3');
  expect(addressFacing(hop, relay, player)).toBe('192.168.16.3');
  expect(addressFacing(relay, hop, player)).toBe('192.168.16.2');
});

test('a relay that shares all its networks with the players is refused', () => {
  expect(() => addressFacing(relay, hop, hop)).toThrow(/on a network of its own/);
});
