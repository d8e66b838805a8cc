import { expect, test } from 'vitest';
import { queueWarnings } from './transport-queue.ts';

const playerWith = (roundTrip, delayP50 = 240) => ({
  metrics: { 'link.rtt.p50': roundTrip },
  link: { up: { delayP50 }, down: { delayP50 } },
});

test("a round trip far above the link's is explained, and no other", () => {
  const players = [playerWith(520), playerWith(3130), playerWith(null), playerWith(3130, null)];
  expect(queueWarnings(players, { engine: { stepRate: 60 } })).toEqual([
    expect.stringMatching(/^player 1: .* 480 ms, .* 3130 ms/),
  ]);
});

test("the lab's own echo says nothing of a queue in a game on another netcode", () => {
  expect(queueWarnings([playerWith(3130)], { engine: {} })).toEqual([]);
});
