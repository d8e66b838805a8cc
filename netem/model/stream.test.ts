import { max, mean, min, pairs } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lossBeyondChance } from '../index.ts';
import { sendSteadily, startedLink } from '../link.fixture.ts';

const stream = (network, options) => startedLink(network, { kind: 'stream', ...options });
const blackout = (from, to) => ({ events: [[from, to, { loss: '100%' }]] });

test('5% loss stalls a stream, and takes no message from it', () => {
  const link = stream({ rtt: '100ms', loss: '5%' });
  const delays = sendSteadily(link.up, { count: 5000 }).map(({ delay }) => delay);
  expect(delays.every(Number.isFinite)).toBe(true);
  expect(min(delays)).toBeCloseTo(50);
  // Each loss holds up those behind it too.
  expect(mean(delays, (delay) => Number(delay > 51))).toBeGreaterThan(0.25);
  const achieved = link.achieved();
  expect(achieved.up.expectedLost).toBeCloseTo(250);
  expect(lossBeyondChance(achieved.up)).toBe(false);
  expect(achieved.up.delay.achievedMean).toBeCloseTo(50);
  expect(achieved.approximations).toEqual([expect.stringContaining('TCP')]);
});

test('100 messages at once all take one delay', () => {
  const packets = sendSteadily(stream({ rtt: '200ms' }).up, { count: 100, perSecond: Number.POSITIVE_INFINITY });
  expect(new Set(packets.map(({ delay }) => delay))).toEqual(new Set([100]));
});

test('the next message reveals a loss, which then costs a little over a round trip', () => {
  const packets = sendSteadily(stream({ rtt: '100ms' }, blackout(100, 101)).up, { count: 14, perSecond: 50 });
  const stalled = 100 + 20 + 125 + 50;
  expect(packets.slice(4).map(({ arrivals }) => arrivals[0])).toEqual([130, ...Array(8).fill(stalled), 310]);
});

test('a lone message waits for the timeout, which doubles', () => {
  expect(stream({ rtt: '100ms' }, blackout(0, 1)).up.send(0, 10)).toEqual([300 + 50]);
  expect(stream({ rtt: '100ms' }, blackout(0, 1000)).up.send(0, 10)).toEqual([300 + 600 + 1200 + 50]);
});

test('after an outage a stream catches up within a few round trips of its next try', () => {
  const packets = sendSteadily(stream({ rtt: '100ms' }, blackout(1000, 3000)).up, { count: 360 });
  expect(packets[60].arrivals).toEqual([1000 + 2100 + 50]);
  expect(max(packets.slice(0, 180), ({ arrivals }) => arrivals[0])).toBeLessThanOrEqual(3150 + 300);
  expect(packets.at(-1).delay).toBeCloseTo(50);
});

test('a dead link holds everything until it is lifted', () => {
  const link = stream({ loss: '100%' });
  expect([link.up.send(0, 10)[0], link.up.send(10, 10)[0]]).toEqual([Infinity, Infinity]);
  link.lift();
  expect(link.up.send(20, 10)).toEqual([20]);
});

test('a large message takes as long as its segments do at the rate', () => {
  expect(stream({ rate: '8mbit' }).up.send(0, 10 * 1448)[0]).toBeCloseTo(15.14);
});

test('on any link, messages arrive once, in order and not before they are sent', () => {
  const amount = (unit, most) => fc.nat(most).map((value) => `${value}${unit}`);
  const network = fc.record(
    {
      rtt: amount('ms', 800),
      jitter: amount('ms', 100),
      loss: amount('%', 100),
      burst: amount('ms', 2000),
      rate: amount('kbit', 500),
    },
    { requiredKeys: [] },
  );
  const inOrder = fc.property(network, network, fc.nat(), (base, change, seed) => {
    const { up } = stream(base, { seed, events: [[1000, 2000, change]] });
    const packets = sendSteadily(up, { count: 200, bytes: 2000 });
    const single = packets.every(({ sentAt, arrivals }) => arrivals.length === 1 && arrivals[0] >= sentAt);
    return single && pairs(packets).every(([a, b]) => a.arrivals[0] <= b.arrivals[0]);
  });
  fc.assert(inOrder, { seed: 1, numRuns: 200 });
});
