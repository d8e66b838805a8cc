import { sum } from 'd3-array';
import { expect, it } from 'vitest';
import { JOBS, playWorkers } from '../../bench/page-workers/play.ts';

it("slows a page's Workers of every kind with it, and counts them in its CPU cost", async () => {
  const full = await playWorkers('classic:js classic:wasm', 1, '1s');
  const slow = await playWorkers(JOBS, 4, '2s');
  // A busy host makes the slowdown too large, and never lets work escape.
  expect(slow.cell.reasons.join()).not.toMatch(/escaped|could not/);
  const least = (times) => Math.min(...times);
  for (const [job, times] of Object.entries(slow.times)) {
    expect(least(times), job).toBeGreaterThan(
      2 * least(full.times[job.endsWith('wasm') ? 'classic:wasm' : 'classic:js']),
    );
  }
  expect(slow.cell.metrics['device.slowdown']).toBeGreaterThan(2);
  expect(slow.cell.metrics.hostCpuMsPerSecond).toBeNull();
  // The page's own thread does next to nothing.
  const workDone = sum(Object.values(full.times), (times) => times.length * least(times));
  expect(full.cell.metrics.hostCpuMsPerSecond).toBeGreaterThan(workDone / 2);
});

it.each([
  ['classic:signal', /Worker \/work.js was slowed .* of work escaped the throttle/],
  ['zipped:js', /could not slow its Worker \/zipped.js/],
])('names the work of %s, which escapes the throttle', async (job, reason) => {
  const { cell } = await playWorkers(job, 4, '500ms');
  expect(cell.status).toBe('invalid');
  expect(cell.reasons.join('\n')).toMatch(reason);
});
