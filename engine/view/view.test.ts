import { expect, test } from 'vitest';
import { playUntil, STEP, TestMatch } from '../match.fixture.ts';
import { Blend } from './blend.ts';

function frame(seat) {
  seat.client.frame(seat.now);
  return seat.client.view;
}

test('own input shows on the next frame, before any wave, and never reaches the simulation that way', () => {
  const match = new TestMatch({ endStep: 60, rtt: 100 }).start().runTo(5.2 * STEP);
  const [seat] = match.seats;
  seat.simulatorPaused = true;
  seat.issue('move', { to: 42 });
  const view = frame(seat);
  expect(view.state.players.at(0).at).toBe(42);
  view.state.shots = 99;
  seat.simulatorPaused = false;
  expect(match.finish().desync).toBeNull();
});

test('own input stays in view when a wave that lacks it arrives', () => {
  const match = new TestMatch({ rtt: 100 }).start().runTo(5.2 * STEP);
  const [seat] = match.seats;
  seat.issue('move', { to: 42 });
  expect(frame(seat).waveStep).toBe(5);
  expect(seat.client.view.state.players.at(0).at).toBe(42);
});

test('with an input delay, own input shows when its step begins', () => {
  const match = new TestMatch({ rtt: 100, inputDelay: 3 }).start().runTo(5.2 * STEP);
  const [seat] = match.seats;
  seat.issue('move', { to: 42 });
  match.runTo(7.9 * STEP);
  expect(frame(seat).state.players.at(0).at).toBe(0);
  match.runTo(8.1 * STEP);
  expect(frame(seat).state.players.at(0).at).toBe(42);
});

test('waves take turns in a few buffers, and never in the one that the view has yet to show', () => {
  const match = new TestMatch({ endStep: 600, rtt: 100 }).start();
  const [{ client }, other] = match.seats;
  const buffers = new Set();
  const handleSimulator = client.handleSimulator.bind(client);
  let latest;
  client.handleSimulator = (message) => {
    if (message.kind === 'wave') {
      expect(message.words).not.toBe(latest);
      latest = message.words;
      buffers.add(latest);
    }
    handleSimulator(message);
  };
  for (let step = 1; step <= 100; step++) {
    match.runTo((step + 0.2) * STEP);
    other.issue('move', { to: step });
  }
  expect(frame(match.seats[0]).waveStep).toBe(100);
  expect(buffers.size).toBeOneOf([2, 3, 4]);
});

test('the view moves between steps', () => {
  const match = new TestMatch().start().runTo(0.5 * STEP);
  match.seats[0].issue('shoot');
  match.runTo(10.25 * STEP);
  expect(frame(match.seats[0]).state.bullets.at(0).x).toBeCloseTo(10.25, 2);
});

test('a correction starts where the old prediction was, and fades', () => {
  const match = new TestMatch({ rtt: 100 }).start().runTo(5.2 * STEP);
  const [author, other] = match.seats;
  author.issue('move', { to: 100 });
  match.run(99);
  frame(other);
  match.run(2);
  const view = frame(other);
  const drawnAt = () => view.state.players.at(0).at + view.offsetOf(0).x;
  expect([view.state.players.at(0).at, drawnAt(), view.corrections]).toEqual([100, 0, [100]]);
  match.run(50);
  frame(other);
  expect(drawnAt()).toBeCloseTo(50, 0);
  expect(view.corrections).toEqual([]);
  for (let frames = 0; frames < 60; frames++) frame(match.run(STEP).seats[1]);
  expect(drawnAt()).toBe(100);
});

test.each([
  [60, { quality: 'good' }],
  [300, { quality: 'poor', cause: 'long round trip' }],
  [600, { quality: 'unplayable', cause: 'long round trip' }],
])('at a round trip of %i ms the status is %o', (rtt, status) => {
  const match = new TestMatch({ rtt }).start();
  playUntil(match, 3000);
  expect(match.seats[0].client.status(match.now)).toEqual(status);
});

test('the status blames the device when waves fall behind', () => {
  const match = new TestMatch({ rtt: 40 }).start();
  match.seats[0].simulatorPaused = true;
  expect(match.run(2000).seats[0].client.status(match.now)).toEqual({
    quality: 'unplayable',
    cause: 'device too slow',
  });
});

test('the status blames late commands when the uplink alone is slow', () => {
  const match = new TestMatch({ timeout: 100, delays: ({ side, at }) => [side === 'up' && at > 0 ? 150 : 1] }).start();
  playUntil(match, 3000);
  expect(match.seats[0].client.status(match.now)).toEqual({ quality: 'unplayable', cause: 'commands too late' });
});

test('a view that nobody sees reports the same corrections', () => {
  const correctionsOf = (isSeen) => {
    const match = new TestMatch({ rtt: 100 }).start().runTo(0.5 * STEP);
    const [own, other] = match.seats;
    own.client.view.isSeen = isSeen;
    return Array.from({ length: 200 }, (_, tick) => {
      if (tick % 7 === 0) own.issue('shoot');
      if (tick % 11 === 0) other.issue('move', { to: tick });
      match.run(0.7 * STEP);
      return frame(own).corrections;
    });
  };
  const seen = correctionsOf(true);
  expect(seen.flat().length).toBeGreaterThan(10);
  expect(correctionsOf(false)).toEqual(seen);
});

test.each([3, 100])('a correction finds each of %i entities, although they changed places, came or went', (count) => {
  const blend = new Blend();
  const ids = Array.from({ length: count }, (_, id) => id);
  blend.beginCorrection();
  for (const id of [...ids, -1, -2]) blend.placeOld(id, 0, 0);
  blend.beginCorrection();
  for (const id of ids) blend.placeOld(id, id, 0);
  for (const id of [-1, ...ids.slice(1).reverse(), -2]) blend.placeNew(id, 3 * id, 0);
  expect([...ids, -1, -2].map((id) => 0 - blend.offsetOf(id).x)).toEqual([...ids.map((id) => 2 * id), 0, 0]);
  expect(blend.distances).toHaveLength(count - 1);
});
