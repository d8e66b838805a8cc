import { expect, test } from 'vitest';
import { createRandom, decodeRelayPacket, encodeHello, matchSettings } from '../internal.ts';
import { playUntil, TestMatch } from '../match.fixture.ts';

/** Plays with player 1 on a link that takes `oneWay(at)`. Gives each delay that this player had, in turn. */
function play(oneWay, until, settings) {
  const delays = ({ player, at }) => (player === 0 ? [10] : [oneWay(at)].filter(Number.isFinite));
  const match = new TestMatch({ inputDelay: 'auto', delays, ...settings }).start();
  const had = [];
  while (match.at < until) {
    playUntil(match, match.at + 101, { period: 10, seats: [match.seats[1]] });
    const { inputDelay } = match.seats[1].client.session;
    if (inputDelay !== had.at(-1)) had.push(inputDelay);
  }
  return { match, had, late: match.verdicts.filter(({ verdict }) => verdict !== 'onTime') };
}

test.each([
  [190, 0],
  [193, 1],
  [240, 3],
  [300, 7],
])('at %i ms one way the delay is %i from the start, and a near player has none', (oneWay, steps) => {
  const { match, had, late } = play(() => oneWay, 1500);
  expect([match.seats[0].client.session.inputDelay, ...had]).toEqual([0, steps]);
  expect(late).toEqual([]);
});

test('the delay stops at maxInputDelay', () => {
  const { had, late } = play(() => 300, 1500, { maxInputDelay: 4 });
  expect(had).toEqual([4]);
  expect(late).not.toEqual([]);
});

test('the delay follows a link that worsens and mends, and commands keep their order', () => {
  const { match, had, late } = play((at) => (at > 1000 && at < 4000 ? 300 : 20), 15_000);
  expect(had).toEqual([0, 7, 0]);
  expect(Math.max(...late.map(({ step }) => step))).toBeLessThan(2.2 * 60);
  const steps = match.seats[1].issued.map(({ step }) => step);
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
});

test('the delay does not flap on a link whose jitter straddles a step', () => {
  const random = createRandom(1);
  const { had } = play(() => 236 + random.between(-7, 7), 20_000);
  expect(had).toEqual(had.toSorted());
  expect(had.at(-1)).toBe(4);
});

test('probes that waited out an outage in a queue do not raise the delay', () => {
  const { had } = play((at) => (at > 1000 && at < 4000 ? 4020 - at : 20), 6000);
  expect(had).toEqual([0]);
});

test('a client of protocol 1 is told only the settings that it knows', () => {
  const match = new TestMatch({ inputDelay: 'auto' });
  const welcomes = [];
  match.send = (_player, _side, bytes) => welcomes.push(decodeRelayPacket(bytes));
  match.authority.handlePacket(0, encodeHello('', 0).with(1, 1), 0);
  expect(welcomes[0].settings).toStrictEqual(matchSettings());
});
