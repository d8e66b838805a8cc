// The process that holds a browser and runs the players' scripts, for one match.

import { launchBrowser } from '../../../../host/browser.ts';
import { childFolder, serveParent } from '../../../../host/child.ts';
import { FirstFailure } from '../../../../host/waiting.ts';
import type { ScriptedPageReport } from '../../foreign-record.ts';
import type { Player, PlayerSupplier } from '../../parts.ts';
import { describeThrown, ScriptedPage, type ScriptRequest } from './scripted-page.ts';

export type ScriptedPlayers = PlayerSupplier<ScriptRequest, Player<ScriptedPageReport>>;

// The browser's profile then goes with the folder, even if this process has to be killed.
process.env.TMPDIR = childFolder();

const failure = new FirstFailure();
process.on('uncaughtException', (thrown) => failure.report(new Error(`a script threw: ${describeThrown(thrown)}`)));

const browser = launchBrowser();
browser.catch(failure.report);
const close = async (): Promise<void> => (await browser).close();
const pages: ScriptedPage[] = [];

const slowdownOf = (page: ScriptedPage): number => page.request.plan.device.slowdown;
const throttled = (): ScriptedPage[] => pages.filter((page) => slowdownOf(page) > 1);

/** One page at a time, since they would take the CPU from each other. */
async function ofThrottled(measure: (page: ScriptedPage) => Promise<number>): Promise<Map<ScriptedPage, number>> {
  const figures = new Map<ScriptedPage, number>();
  for (const page of throttled()) figures.set(page, await measure(page));
  return figures;
}

async function throttleAll(): Promise<void> {
  const rates = await ofThrottled((page) => page.cpu.rateFor(slowdownOf(page)));
  for (const [page, rate] of rates) await page.cpu.setRate(rate);
}

async function reportAll(): Promise<ScriptedPageReport[]> {
  const reports = await failure.unless(Promise.all(pages.map((page) => page.report())));
  // Scoring holds up the game, so it comes after all else has been read.
  const slow = await ofThrottled(({ cpu }) => cpu.score());
  for (const { cpu } of throttled()) await cpu.setRate(1);
  const slowdowns = await ofThrottled(async (page) => (await page.cpu.score()) / Math.max(1, slow.get(page) ?? 0));
  return reports.map((report, index) => ({ ...report, slowdown: slowdowns.get(pages[index]) ?? null }));
}

// The first player to be asked does these for all.
let throttling: Promise<void> | undefined;
let reporting: Promise<ScriptedPageReport[]> | undefined;

async function open(request: ScriptRequest): Promise<Player<ScriptedPageReport>> {
  const page = await ScriptedPage.open(await browser, request, failure);
  pages.push(page);
  return {
    connect() {
      throttling ??= throttleAll();
      return throttling.then(() => page.load());
    },
    join: () => page.join(),
    start: async (origin) => page.start(origin),
    failure: () => failure.happened,
    finished: () => page.stop(),
    async report() {
      reporting ??= reportAll();
      return (await reporting)[pages.indexOf(page)];
    },
    close,
  };
}

serveParent({ open }, close);
