import { max, median, min } from 'd3-array';
import { expect, test } from 'vitest';
import { startedLink } from '../../../netem/link.fixture.ts';
import { DataChannel } from './data-channel.ts';

/** Sends a message 60 times a second for 20 s. Gives how long each took that arrived, and when it was sent. */
function stream(bytes, network, events = [], side = 'up') {
  const arrived = [];
  let left = 0;
  const channel = new DataChannel(startedLink(network, { events }), side, (_, since, [at]) => {
    left++;
    if (at !== undefined) arrived.push({ since, took: at - since });
  });
  let releaseAt = Number.POSITIVE_INFINITY;
  for (let index = 0; index < 1200; index++) {
    const now = (index * 1000) / 60;
    while (releaseAt <= now) releaseAt = channel.release(releaseAt);
    releaseAt = channel.send(new Uint8Array(bytes), now);
  }
  while (Number.isFinite(releaseAt)) releaseAt = channel.release(releaseAt);
  expect(left).toBe(1200);
  return arrived;
}

const took = (message) => message.took;

test('without loss, no message waits', () => {
  expect(max(stream(512, { rtt: '100ms' }), took)).toBeCloseTo(50);
});

test('under loss, small messages go at once and large ones queue', () => {
  const network = { rtt: '100ms', loss: '10%' };
  expect(max(stream(64, network), took)).toBeCloseTo(50);
  expect(median(stream(1000, network), took)).toBeGreaterThan(500);
});

test('messages of an outage are held, and come late', () => {
  const arrived = stream(64, { rtt: '100ms' }, [[5000, 7000, { loss: '100%' }]]);
  const held = arrived.filter(({ since }) => since >= 5000 && since < 7000);
  expect(held.length).toBeGreaterThan(30);
  expect(held.every(({ since, took }) => since + took > 7100)).toBe(true);
  expect(took(arrived.at(-1))).toBeCloseTo(50);
});

test.each([2500, 3000, 4000, 5000])(
  "the browser's full window opens within two round trips of an outage of %i ms",
  (length) => {
    const end = 5000 + length;
    const arrived = stream(8, { rtt: '60ms' }, [[5000, end, { loss: '100%' }]]);
    const opensAfter = min(arrived, ({ since, took }) => (since >= 5000 ? since + took - 30 - end : undefined));
    expect(opensAfter).toBeGreaterThanOrEqual(60);
    expect(opensAfter).toBeLessThan(2 * 60 + 1000 / 60);
  },
);

test("the relay's messages queue once it loses several a round trip, and the browser's do not", () => {
  const network = { rtt: '300ms', loss: '20%' };
  expect(max(stream(48, network, [], 'down'), took)).toBeGreaterThan(400);
  expect(median(stream(48, network, [], 'up'), took)).toBeCloseTo(150);
  expect(max(stream(48, { ...network, loss: '2%' }, [], 'down'), took)).toBeCloseTo(150);
});

test("once cut, the relay's window stays at about two packets, and the browser's grows back", () => {
  const lastAfterOutage = (side) => took(stream(200, { rtt: '400ms' }, [[2000, 3000, { loss: '100%' }]], side).at(-1));
  expect(lastAfterOutage('down')).toBeGreaterThan(10_000);
  expect(lastAfterOutage('up')).toBeCloseTo(200);
});
