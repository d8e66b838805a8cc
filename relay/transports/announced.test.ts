import { expect, it } from 'vitest';
import { onlyPrivateAddresses } from './announced.ts';

it.each([
  ['a cloud VM', '0.0.0.0', ['10.0.0.5', 'fe80::1'], ['10.0.0.5']],
  ['a cloud VM with public IPv6', '::', ['172.31.0.5', '2001:db8::5'], ['172.31.0.5']],
  ['a carrier-grade NAT', '0.0.0.0', ['100.127.0.1'], ['100.127.0.1']],
  ['a server with a public address, and a bridge', '0.0.0.0', ['172.32.0.5', '172.17.0.1', 'fe80::1'], []],
  ['that server on its private address', '192.168.1.2', ['203.0.113.5', '192.168.1.2'], ['192.168.1.2']],
  ['public IPv6 alone', '::', ['2001:db8::5', 'fe80::1'], []],
  ['private IPv6 alone', '::', ['fd00::2'], ['fd00::2']],
  ['loopback', '127.0.0.1', ['10.0.0.5'], []],
])('tells whether %s announces only private addresses', (_, host, own, expected) => {
  const listed = (addresses) => addresses.map((address) => ({ address }));
  expect(onlyPrivateAddresses(host, { lo: listed(['127.0.0.1', '::1']), eth0: listed(own) })).toEqual(expected);
});
