import { expect, it, vi } from 'vitest';
import { CalibrationError, measureCosts } from './measure-costs.ts';

/** Calibrates with a browser runner that gives this of every match. */
function calibrateWith(record) {
  const [play, close] = [vi.fn(async () => ({ failure: null, disturbances: [], ...record })), vi.fn()];
  const request = { game: 'arena', vary: { option: 'entities', values: [0, 1000] }, set: ['duration=1s', 'warmup=0s'] };
  return { play, close, result: measureCosts(request, async () => ({ play, close })) };
}

it('gives up on a busy browser after one match, and measures CPU time in Node', async () => {
  const { play, close, result } = calibrateWith({ disturbances: ['its timers ran late'] });
  const { disturbance, score, samples } = await result;
  expect([play.mock.calls.length, close.mock.calls.length, disturbance]).toEqual([2, 1, 'its timers ran late']);
  expect(samples).toMatchObject([0, 1000].map((at) => ({ at, network: 0 })));
  expect(samples[1].step).toBeGreaterThan(samples[0].step);
  expect(samples[0].step).toBeGreaterThan(0);
  expect(score).toBeGreaterThan(10);
});

it('does not take a game that crashes for a busy host', async () => {
  await expect(calibrateWith({ failure: 'the game threw' }).result).rejects.toThrow(CalibrationError);
});
