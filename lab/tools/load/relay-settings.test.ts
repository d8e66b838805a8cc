import { afterEach, expect, it, vi } from 'vitest';
import { controlToken, parseAddress, playUrl } from './relay-settings.ts';

afterEach(() => vi.unstubAllEnvs());

it('reads a control token without the line break of its file, and refuses one that no header can carry', () => {
  vi.stubEnv('ZEROLAG_CONTROL_TOKEN', 'secret\r\n');
  expect(controlToken()).toBe('secret');
  vi.stubEnv('ZEROLAG_CONTROL_TOKEN', 'sécret');
  expect(controlToken).toThrow(/printable ASCII/);
});

it('keeps the brackets of an IPv6 address in a URL', () => {
  expect(playUrl(parseAddress(' [::1]:7700'), true)).toBe('wss://[::1]:7700/play');
});

it.each(['relay', 'relay:0', 'relay:65536', 'ws://relay:7700', '$(HOST):7700'])('%s is not an address', (text) => {
  expect(() => parseAddress(text)).toThrow(/HOST:PORT/);
});
