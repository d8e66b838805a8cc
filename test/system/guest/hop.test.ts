// The docker runner's hop on a real kernel, timed from outside by a sender and a receiver that run natively.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median, quantile } from 'd3-array';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { bypass, delayMiss, lossMiss } from '../../../lab/measure/link-checks.ts';
import { packagePath } from '../../../lab/package-root.ts';
import { resolveNetwork } from '../../../netem/index.ts';

const MESSAGE_BYTES = 100;
const link = (setting) => resolveNetwork(setting, { baseDir: '.' }).spec;

/** Sends for `length` ms, and measures `settle` ms longer, for the last answers. */
function trial(base, { length = 1500, settle = 300, perSecond = 200, kind = 'datagram', changes = [], ...rest } = {}) {
  const plan = { base, changes, seed: 1, traceShift: 0, measureFrom: 0, measureTo: length + settle };
  return { plan, kind, perSecond, settle, ...rest };
}

const steady = link({ up: 'delay 20ms', down: 'delay 60ms' });
const unknownToTc = { ...steady, up: { ...steady.up, jitter: 5, distribution: 'unheard-of' } };
const everyOption = link({
  up: 'delay 30ms 10ms distribution normal loss gemodel 2% 30% duplicate 2% corrupt 5% reorder 10% gap 2',
  down: 'delay 20ms loss state 2% 30% rate 1mbit slot 5ms 15ms limit 500',
});

const TRIALS = {
  narrow: trial(link({ up: 'delay 20ms rate 100kbit limit 10', down: 'delay 60ms' })),
  steady: trial(steady),
  lossy: trial(link({ rtt: '100ms', jitter: '30ms', loss: '10%' }), { perSecond: 500 }),
  events: trial(steady, {
    length: 3000,
    changes: [
      { from: 700, to: 1400, spec: link({ netem: 'loss 100%' }) },
      { from: 1400, to: 2100, spec: link({ up: 'delay 100ms rate 10mbit', down: 'delay 60ms' }) },
    ],
  }),
  long: trial(link({ up: 'delay 1s' }), { perSecond: 2000, settle: 1300 }),
  everyOption: trial(everyOption),
  stream: trial(link({ rtt: '40ms', loss: '5%' }), { kind: 'stream', perSecond: 100, length: 2000, settle: 2000 }),
  bursts: trial(link({ rtt: '80ms', loss: '1%', burst: '20ms' }), { length: 500 }),
  both: trial(steady, { length: 300, hasFallback: true }),
  blocked: trial({ ...steady, blocksUdp: true }, { length: 300, hasFallback: true }),
  blockedInProxy: trial(link({ rtt: '40ms', loss: '0.1%', burst: '1ms', udp: 'blocked' }), {
    length: 300,
    settle: 1000,
    hasFallback: true,
  }),
  bypassed: trial(steady, { length: 300, bypassDown: true }),
  refused: trial(unknownToTc),
  refusedLater: trial(link({ netem: 'delay 20ms' }), {
    length: 300,
    changes: [{ from: 100, to: 200, spec: unknownToTc }],
  }),
};

let results;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'zerolag-hop-'));
  const [trials, output] = ['trials.json', 'results.json'].map((name) => join(folder, name));
  writeFileSync(trials, JSON.stringify(TRIALS));
  await execa({ cwd: packagePath() })`test/system/guest/run-hop-trials ${trials} ${output}`;
  results = JSON.parse(readFileSync(output, 'utf8'));
  rmSync(folder, { recursive: true });
});

function resultOf(name) {
  expect(results[name].error).toBeUndefined();
  return results[name];
}

const upDelays = (messages) => messages.filter((one) => one.atRelay).map((one) => one.atRelay - one.sent);
const downDelays = (messages) => messages.filter((one) => one.atPlayer).map((one) => one.atPlayer - one.atRelay);
const missing = (messages, field) => messages.filter((one) => !one[field]).length;
const misses = (achieved) =>
  ['up', 'down'].flatMap((side) => [delayMiss(achieved[side], side), lossMiss(achieved[side], side)]).filter(Boolean);

/** How late a delay may be is the `punctuality` benchmark's to judge. */
function expectNoEarlier(value, asked, tolerance = 2) {
  expect(value).toBeGreaterThan(asked - tolerance);
}

test('each direction gets its own delay, and nothing of the rate limit of the link before', () => {
  const { messages, achieved } = resultOf('steady');
  expect(achieved.backEnd).toBe('netem');
  expect(missing(messages, 'atPlayer')).toBe(0);
  expectNoEarlier(median(upDelays(messages)), 20);
  expectNoEarlier(median(downDelays(messages)), 60);
  expectNoEarlier(achieved.up.delay.achievedP50, 20);
  expectNoEarlier(achieved.down.delay.achievedP50, 60);
  expect(misses(achieved)).toEqual([]);
  expect(achieved.down.deliveredBytes).toBe(messages.length * MESSAGE_BYTES);
});

test('the hop reports exactly the loss, and no more than the delay, that the two ends saw', () => {
  const { messages, achieved } = resultOf('lossy');
  expect(achieved.up).toMatchObject({ sent: messages.length, lost: missing(messages, 'atRelay') });
  expect(achieved.up.lost + achieved.down.lost).toBe(missing(messages, 'atPlayer'));
  expect(Math.abs(achieved.up.lost / achieved.up.sent - 0.1)).toBeLessThan(0.06);
  expectNoEarlier(median(upDelays(messages)), achieved.up.delay.achievedP50);
  expectNoEarlier(quantile(upDelays(messages), 0.25), 35, 6);
  expect(quantile(upDelays(messages), 0.25)).toBeLessThan(50);
  expect(misses(achieved)).toEqual([]);
});

test('events change the link on time, and leave nothing behind', () => {
  const { messages, origin, achieved } = resultOf('events');
  const sentIn = (from, to) => messages.filter(({ sent }) => sent - origin > from && sent - origin < to);
  expect(missing(sentIn(0, 600), 'atRelay')).toBe(0);
  expect(upDelays(sentIn(950, 1300))).toEqual([]);
  expectNoEarlier(median(upDelays(sentIn(1650, 2000))), 100);
  expectNoEarlier(median(upDelays(sentIn(2350, 3000))), 20);
  expect(median(upDelays(sentIn(2350, 3000)))).toBeLessThan(median(upDelays(sentIn(1650, 2000))) / 2);
  expect(missing(sentIn(1650, 3000), 'atPlayer')).toBe(0);
  expect(misses(achieved)).toEqual([]);
});

test('a delay of a second at 2,000 packets/s drops nothing', () => {
  const { messages, achieved } = resultOf('long');
  expect(messages.length).toBeGreaterThan(2500);
  expect(achieved.up).toMatchObject({ lost: 0, overflow: 0 });
  expectNoEarlier(median(upDelays(messages)), 1000, 5);
});

test("drops at the user's own limit count as overflow, not as loss", () => {
  const { messages, achieved } = resultOf('narrow');
  expect(achieved.up).toMatchObject({ lost: 0, overflow: missing(messages, 'atRelay') });
  expect(achieved.up.overflow).toBeGreaterThan(messages.length / 3);
  expect(misses(achieved)).toEqual([]);
});

test('the kernel takes every option, and does with it what the model expects', () => {
  const { achieved } = resultOf('everyOption');
  expect(achieved.backEnd).toBe('netem');
  expect(achieved.up.lost).toBeGreaterThan(0);
  expect(misses(achieved)).toEqual([]);
});

test('loss under TCP gives stalls, and no message goes missing', () => {
  const { messages, achieved } = resultOf('stream');
  expect(achieved.up.lost + achieved.down.lost).toBeGreaterThan(0);
  expect(missing(messages, 'atPlayer')).toBe(0);
  expect(Math.max(...messages.map(({ sent, atPlayer }) => atPlayer - sent))).toBeGreaterThan(75);
  expect(misses(achieved)).toEqual([]);
});

test('what netem cannot express goes through the proxy on the hop, and says so', () => {
  const { messages, achieved } = resultOf('bursts');
  expect(achieved.backEnd).toBe('proxy');
  expect(achieved.approximations[0]).toMatch(/proxy on the hop/);
  expect(quantile(upDelays(messages), 0)).toBeGreaterThan(39);
});

test.each([
  ['both', 'netem', true],
  ['blocked', 'netem', false],
  ['blockedInProxy', 'proxy', false],
])(
  'a link with a fallback delays its stream, and passes datagrams unless UDP is blocked: %s',
  (name, backEnd, passes) => {
    const { messages, achieved } = resultOf(name);
    const [datagrams, streamed] = [0, 1].map((odd) => messages.filter((_, index) => index % 2 === odd));
    expect(achieved.backEnd).toBe(backEnd);
    expect(missing(datagrams, 'atRelay')).toBe(passes ? 0 : datagrams.length);
    expect(missing(streamed, 'atPlayer')).toBe(0);
    expectNoEarlier(median(upDelays(streamed)), 20);
    expect(achieved.up.deliveredBytes).toBeGreaterThanOrEqual(upDelays(messages).length * MESSAGE_BYTES);
    expect(misses(achieved)).toEqual([]);
  },
);

test('traffic that goes round the hop in one direction is found out', () => {
  const { messages, achieved } = resultOf('bypassed');
  const received = { packetsIn: 0, bytesIn: messages.length * MESSAGE_BYTES };
  expect(missing(messages, 'atPlayer')).toBe(0);
  expect(bypass(achieved, 'up', received, 'udp')).toBeNull();
  expect(bypass(achieved, 'down', received, 'udp')).toMatch(/bypassed the downlink/);
});

test.each(['refused', 'refusedLater'])("a tc that exits non-zero fails the link with tc's message: %s", (name) => {
  expect(results[name].error).toMatch(/^tc failed: No distribution data for unheard-of/);
});
