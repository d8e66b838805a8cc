import { expect, test } from 'vitest';
import { endpoint } from './transports.ts';

test.each([
  ['ws://relay:80', 'ws://relay/play', 'http://relay/webrtc'],
  ['http://relay:7000/', 'ws://relay:7000/play', 'http://relay:7000/webrtc'],
  ['wss://relay/eu', 'wss://relay/eu/play', 'https://relay/eu/webrtc'],
  ['HTTPS://[::1]:7000/eu/', 'wss://[::1]:7000/eu/play', 'https://[::1]:7000/eu/webrtc'],
])('the endpoints of %s keep its TLS and its path', (relay, play, webrtc) => {
  expect([endpoint(relay, 'play', 'ws'), endpoint(relay, 'webrtc', 'http')]).toEqual([play, webrtc]);
});

test('an address with no scheme is refused', () => {
  expect(() => endpoint('relay:7000', 'play', 'ws')).toThrow(/not an http\(s\) or ws\(s\) URL/);
});
