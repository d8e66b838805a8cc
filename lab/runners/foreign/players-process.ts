// The process that holds a browser and runs the players' scripts, for one match.
import type { Browser } from 'playwright-core';
import { launchBrowser } from '../../host/browser.ts';
import { FirstFailure } from '../../host/waiting.ts';
import { scratchFolder, servePart } from './part-process.ts';
import { describeThrown, ScriptedPage } from './scripted-page.ts';
import type { SeatedPlayers, SeatRequest } from './stage.ts';

export interface PlayersProcess extends Omit<SeatedPlayers, 'ready' | 'close'> {
  open(requests: readonly SeatRequest[]): Promise<void>;
}

// The browser's profile then goes with the folder, even if this process has to be killed.
process.env.TMPDIR = scratchFolder();

const failure = new FirstFailure();
process.on('uncaughtException', (thrown) => failure.report(new Error(`a script threw: ${describeThrown(thrown)}`)));

let browser: Promise<Browser> | undefined;
let pages: ScriptedPage[] = [];

const slowdownOf = (page: ScriptedPage): number => page.request.plan.device.slowdown;
const throttled = (): ScriptedPage[] => pages.filter((page) => slowdownOf(page) > 1);

async function atEach(act: (page: ScriptedPage) => unknown, some = pages): Promise<void> {
  await failure.unless(Promise.all(some.map(act)));
}

/** One page at a time, since they would take the CPU from each other. */
async function ofThrottled(measure: (page: ScriptedPage) => Promise<number>): Promise<Map<ScriptedPage, number>> {
  const figures = new Map<ScriptedPage, number>();
  for (const page of throttled()) figures.set(page, await measure(page));
  return figures;
}

servePart<PlayersProcess>(
  {
    async open(requests) {
      browser = launchBrowser();
      const launched = await browser;
      pages = await Promise.all(requests.map((request) => ScriptedPage.open(launched, request, failure)));
      const rates = await ofThrottled((page) => page.cpu.rateFor(slowdownOf(page)));
      for (const [page, rate] of rates) await page.cpu.setRate(rate);
      await atEach((page) => page.load());
    },
    join: () => atEach((page) => page.join()),
    start: (origin) => atEach((page) => page.start(origin)),
    stop: () => atEach((page) => page.stop()),
    async finish() {
      const reports = await failure.unless(Promise.all(pages.map((page) => page.report())));
      // Scoring holds up the game, so it comes after all else has been read.
      const slow = await ofThrottled(({ cpu }) => cpu.score());
      for (const { cpu } of throttled()) await cpu.setRate(1);
      const slowdowns = await ofThrottled(async (page) => (await page.cpu.score()) / Math.max(1, slow.get(page) ?? 0));
      return reports.map((report, index) => ({ ...report, slowdown: slowdowns.get(pages[index]) ?? null }));
    },
    failure: () => failure.happened,
  },
  async () => (await browser)?.close(),
);
