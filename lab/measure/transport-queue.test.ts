import { expect, test } from 'vitest';
import { queueWarnings } from './transport-queue.ts';

const playerWith = (roundTrip, delayP50 = 240) => ({
  metrics: { 'link.rtt.p50': roundTrip },
  link: { up: { delayP50 }, down: { delayP50 } },
});

test("a round trip far above the link's is explained, and no other", () => {
  expect(queueWarnings(playerWith(3130), 1)).toEqual([expect.stringMatching(/^player 1: .* 480 ms, .* 3130 ms/)]);
  for (const player of [playerWith(520), playerWith(null), playerWith(3130, null)]) {
    expect(queueWarnings(player, 0)).toEqual([]);
  }
});
