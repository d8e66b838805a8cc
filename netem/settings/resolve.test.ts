import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { describe, expect, test } from 'vitest';
import {
  describeLink,
  linkFingerprint,
  overlayNetwork,
  PRESETS,
  perfectLink,
  resolveNetwork,
  worstRoundTrip,
} from '../index.ts';
import { resolved, temporaryFile } from '../link.fixture.ts';

const specOf = (network) => resolved(network).spec;
const probes = (text = 'time_s,rtt_ms\n0,20\n1,\n2,500\n') => temporaryFile(text, 'train.csv');

describe('a network setting', () => {
  test('is perfect in what it does not name', () => {
    expect(specOf(undefined)).toEqual(perfectLink());
    expect(specOf({ up: 'delay 20ms' }).down).toEqual(perfectLink().down);
  });

  test('splits the round trip, and holds the rest in each direction', () => {
    const { up, down } = specOf({ rtt: '80ms', jitter: '5ms', loss: '1%', burst: '200ms', rate: '2mbit' });
    expect(up).toEqual(down);
    expect(up).toMatchObject({
      delay: 40,
      jitter: 5,
      loss: { share: 0.01, duration: 200 },
      rate: { bitsPerSecond: 2e6 },
    });
  });

  test('finds a preset however it is spelt, and adjusts it', () => {
    expect(specOf('Congested Wi-Fi')).toEqual(specOf('congested-wifi'));
    expect(specOf({ preset: '4G', loss: '3%' }).up).toEqual({
      ...specOf('4g').up,
      loss: specOf({ loss: '3%' }).up.loss,
    });
  });

  test('finds a recording beside the experiment, and can be handed to a thread or a process', () => {
    const file = probes();
    const { spec } = resolveNetwork({ trace: basename(file) }, { baseDir: dirname(file) });
    expect(structuredClone(spec)).toEqual(spec);
    expect(deserialize(serialize(spec))).toEqual(spec);
  });

  test.each([
    [{ rtt: 100 }, ['rtt'], 'no unit'],
    [{ loss: 0.02 }, ['loss'], 'no unit'],
    [{ loss: '120%' }, ['loss'], '0% to 100%'],
    [{ jiter: '5ms' }, ['jiter'], 'Did you mean "jitter"'],
    [{ latency: '5ms' }, ['latency'], 'Did you mean "rtt"'],
    [{ rtt: null }, ['rtt'], 'such as 80ms'],
    [{ ordered: 'yes' }, ['ordered'], 'true or false'],
    [{ down: 'delay 5' }, ['down'], 'no unit'],
    [{ preset: '4g', netem: 'delay 5ms' }, ['netem'], 'Keep one'],
    [{ offset: '5s' }, ['offset'], 'Add a trace'],
    [{ trace: { up: 'missing.up' } }, ['trace', 'up'], 'no file'],
    [{ trace: { upp: 'a' } }, ['trace'], '{ up, down }'],
    ['satelite', [], 'Did you mean "satellite"'],
    ['constructor', [], 'no preset'],
    ['delay 50ms', [], '{ netem:'],
    [['4g'], [], 'not a network'],
  ])('%j is refused with its place and a remedy', (network, path, remedy) => {
    const refusal = expect.objectContaining({ name: 'SettingError', path, message: expect.stringContaining(remedy) });
    expect(() => resolved(network)).toThrow(refusal);
  });

  test('refuses a recording of the wrong kind', () => {
    expect(() => resolved({ trace: temporaryFile('1\n2\n') })).toThrow('capacity trace');
    expect(() => resolved({ trace: { up: probes() } })).toThrow('round trips');
  });
});

describe('an overlay', () => {
  test('keeps the rest of the base, whatever its form', () => {
    for (const base of ['3g', { rtt: '80ms', burst: '1s' }, { up: 'delay 9ms 2ms rate 1mbit' }, { trace: probes() }]) {
      const loss = { model: 'random', share: 1, correlation: 0 };
      expect(specOf(overlayNetwork(base, { loss: '100%' })).up).toEqual({ ...specOf(base).up, loss });
    }
  });

  test('replaces the base with another form', () => {
    expect(overlayNetwork({ rtt: '80ms', loss: '5%' }, '3g')).toBe('3g');
    expect(overlayNetwork({ loss: '5%' }, { netem: 'delay 5ms' })).toEqual({ netem: 'delay 5ms' });
  });

  test('of 100% loss lets no duplicate through', () => {
    expect(specOf(overlayNetwork({ netem: 'duplicate 50%' }, { loss: '100%' })).up.duplicate.share).toBe(0);
  });
});

describe('a link', () => {
  test('is described by its values, with no path', () => {
    expect(describeLink(specOf('4g'))).toBe('4g: round trip 60 ms; up: 1.5 Mbit/s; down: 9 Mbit/s');
    expect(describeLink(specOf({ up: 'delay 20ms loss 1%', down: 'delay 60ms loss 1%' }))).toBe(
      'round trip 80 ms, loss 1%; up: delay 20 ms; down: delay 60 ms',
    );
    expect(describeLink(specOf({ trace: probes(), offset: '1s' }))).toBe(
      'lowest round trip 20 ms, recording train.csv from 1000 ms (median round trip 260 ms, 33.3% lost)',
    );
  });

  test('has one fingerprint for the same conditions, and another for others', () => {
    const fingerprints = (...networks) => new Set(networks.map((network) => linkFingerprint(specOf(network)))).size;
    expect(
      fingerprints('wifi', { rtt: '0.064s', jitter: '12ms', loss: '2%' }, { netem: 'delay 32ms 12ms loss 2' }),
    ).toBe(1);
    expect(
      fingerprints({ trace: probes() }, { trace: probes('RTT (s);Time (ms)\r\n0,02;0\r\n;1000\r\n0,5;2000') }),
    ).toBe(1);
    expect(fingerprints({ trace: probes() }, { trace: probes(), offset: '1s' }, { trace: probes('rtt_ms\n20') })).toBe(
      3,
    );
    expect(fingerprints(...Object.keys(PRESETS))).toBe(Object.keys(PRESETS).length);
  });

  test('knows its worst round trip', () => {
    expect(worstRoundTrip(specOf({ rtt: '100ms', jitter: '30ms' }))).toBe(160);
    expect(worstRoundTrip(specOf({ trace: probes() }))).toBe(500);
  });
});

test('the manual lists every preset with its round trip and source', () => {
  const rows = readFileSync(new URL('../../docs/networks.md', import.meta.url), 'utf8')
    .replace(/ +/g, ' ')
    .split('\n');
  for (const [name, { rtt, source }] of Object.entries(PRESETS)) {
    expect(
      rows.find((row) => row.startsWith(`| \`${name}\` | ${rtt} ms |`)),
      name,
    ).toContain(source);
  }
});
