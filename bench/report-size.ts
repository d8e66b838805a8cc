// Is the report of 1,000 cells small, and soon ready? report-size.js [--duration 5s]
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { max, range } from 'd3-array';
import { launchBrowser } from '../lab/host/browser.ts';
import { run } from '../lab/index.ts';

const MOST_BYTES = 10e6;
const LONGEST = 2000;
const LOADS = 3;

const { values } = parseArgs({ options: { duration: { type: 'string', default: '5s' } } });

/** For each load, the ms from navigation until the whole page is painted, with the replay at its worst moment. */
async function readyTimes(file: string): Promise<number[]> {
  const browser = await launchBrowser();
  try {
    const times: number[] = [];
    while (times.length < LOADS) {
      const page = await browser.newPage({ offline: true });
      await page.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
      await page.waitForFunction("document.querySelector('.viewer canvas')");
      times.push(await page.evaluate('new Promise(requestAnimationFrame).then(() => performance.now())'));
      await page.close();
    }
    return times;
  } finally {
    await browser.close();
  }
}

const out = await mkdtemp(join(tmpdir(), 'zerolag-bench-'));
try {
  const matrix = {
    'network.rtt': range(20, 420, 20).map((rtt) => `${rtt}ms`),
    'network.loss': range(10).map((loss) => `${loss}%`),
    device: ['desktop', 'flagship-phone', 'mid-phone', 'low-phone', 'old-phone'],
  };
  const settings = { duration: values.duration, warmup: '500ms', repeats: 1, gameOptions: { entities: 10 }, matrix };
  const { results } = await run(settings, { out });
  const file = join(out, 'report.html');
  const [{ size }, times] = [await stat(file), await readyTimes(file)];
  const valid = results.cells.filter(({ status }) => status === 'ok').length;
  console.log(`${valid} valid cells of ${values.duration}: ${(size / 1e6).toFixed(2)} MB (bound 10 MB)`);
  console.log(`ready after ${times.map(Math.round).join(', ')} ms (bound ${LONGEST} ms)`);
  if (valid < 1000 || size >= MOST_BYTES || (max(times) ?? 0) > LONGEST) process.exitCode = 1;
} finally {
  await rm(out, { recursive: true, force: true });
}
