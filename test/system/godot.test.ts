import { expect, test } from 'vitest';
import { answerOf } from '../e2e/examples.fixture.ts';

test('a game on Godot and ENet gets the delay and the loss of each link, and reports its corrections', async () => {
  const links = '[{ network: { rtt: 40ms } }, { network: { rtt: 200ms, loss: 10% } }]';
  const sets = [`players=${links}`, 'network={}', 'repeats=1', 'duration=3s'];
  const each = await answerOf('godot/experiment', ...sets.flatMap((set) => ['--set', set]));
  for (const player of [0, 1]) {
    // Up one player's link, and down the other's.
    expect(each('deliveryLatency.p50', player)[0]).toBeGreaterThan(115);
    expect(each('game.correction.count', player)[0]).toBeGreaterThan(3);
    expect(each('memory', player)[0]).toBeGreaterThan(5);
  }
  expect(each('link.rtt.p50', 1)[0]).toBeGreaterThan(199);
  expect(each('link.loss', 0)).toEqual([0]);
  expect(each('link.loss', 1)[0]).toBeGreaterThan(0.01);
});
