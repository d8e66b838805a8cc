// Whether fixed work in the Workers of a game on another netcode is as slow as was asked, by the page's clock.
import { median } from 'd3-array';
import { checkBound } from './engine/bound.ts';
import { JOBS, playWorkers } from './page-workers/play.ts';

const SLOWDOWN = 4;

const full = await playWorkers(JOBS, 1, '15s');
const slow = await playWorkers(JOBS, SLOWDOWN, '15s');
for (const job of JOBS.split(' ')) {
  const [before, after] = [full, slow].map(({ times }) => median(times[job]) ?? Number.NaN);
  const text = `${job}: ${before.toFixed(1)} ms became ${after.toFixed(1)} ms, ${(after / before).toFixed(2)}×, off by %`;
  const [fastest, fastestSlowed] = [full, slow].map(({ times }) => Math.min(...times[job]));
  checkBound(text, 100 * Math.abs(after / before / SLOWDOWN - 1), 'at most', 20);
  console.log(
    `         the fastest of each, which a busy host changes least: ${(fastestSlowed / fastest).toFixed(2)}×`,
  );
}
for (const { cell } of [full, slow]) {
  checkBound(`reasons against the cell ${JSON.stringify(cell.reasons)}`, cell.reasons.length, 'at most', 0);
}
