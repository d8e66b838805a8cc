// How much longer than its matches a matrix takes in browsers, from the first check of the file to the report.
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

const [WARM_UP, DURATION] = [2, 10];

const started = performance.now();
const cells = await scratchRun(
  {
    warmup: `${WARM_UP}s`,
    duration: `${DURATION}s`,
    repeats: 1,
    matrix: { 'network.rtt': ['40ms', '80ms', '160ms'], device: [{ slowdown: 1 }, { slowdown: 4 }] },
  },
  { runner: 'browser' },
);
const elapsed = (performance.now() - started) / 1000;
const played = cells.length * (WARM_UP + DURATION);

for (const { id, reasons, warnings } of cells)
  for (const text of [...reasons, ...warnings]) console.log(`${id}: ${text}`);
checkBound('cells that are not ok', cells.filter(({ status }) => status !== 'ok').length, 'at most', 0);
checkBound(`seconds for ${played} s of matches`, elapsed, 'at most', 1.25 * played + 10);
