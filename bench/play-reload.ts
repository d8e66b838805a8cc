// How long a page of `zerolag play` takes from a reload to a view of the present, on a 100 ms link with 2% loss.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { max, median } from 'd3-array';
import { execa } from 'execa';
import { launchBrowser } from '../lab/host/browser.ts';
import { Cleanup } from '../lab/host/cleanup.ts';
import { packagePath } from '../lab/package-root.ts';
import { checkBound } from './engine/bound.ts';

const RELOADS = 10;
/** In ms. */
const AGE = 20_000;
const BETWEEN = 1000;

await Cleanup.after(async (cleanup) => {
  const play = execa('node', [packagePath('dist/lab/cli/main.js'), 'play', '--rtt', '100ms', '--loss', '2%']);
  cleanup.defer('play', () => play.kill('SIGINT') && play);
  const [url] = /http:\S+/.exec(String(await once(play.stdout, 'data'))) ?? [''];
  const browser = await cleanup.keep('the browser', launchBrowser());
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  await page.goto(url);
  await sleep(AGE);
  const times: number[] = [];
  while (times.length < RELOADS) {
    await page.reload({ waitUntil: 'commit' });
    // A document's clock starts with the reload.
    const back = await page.waitForFunction(
      () => /^Connection (good|poor)/.test(document.getElementById('status')?.textContent ?? '') && performance.now(),
    );
    times.push(Number(await back.jsonValue()));
    await sleep(BETWEEN);
  }
  console.log(`${times.map(Math.round).join(', ')} ms; median ${Math.round(median(times) ?? 0)} ms`);
  checkBound(`the slowest of ${RELOADS} reloads, in ms`, max(times) ?? Number.NaN, 'at most', 2000);
});
