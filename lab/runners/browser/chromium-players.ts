import pLimit from 'p-limit';
import type { Browser, Page } from 'playwright-core';
import type { LabPage } from '../../../clients/internal.ts';
import { launchBrowser } from '../../prerequisites/browser.ts';
import { scoreScript } from './bundles.ts';
import { ChromiumPlayer } from './chromium-player.ts';
import { servePage } from './page-server.ts';
import { Replaceable } from './replaceable.ts';
import type { OpenPlayer, PlayerRequest, PlayersPart } from './stage.ts';
import { profileWorker } from './worker-profiler.ts';
import { workerThreads } from './worker-threads.ts';

declare const lab: LabPage;

const SCORING_TIME = 600;

export interface ChromiumPlayers extends PlayersPart {
  /** The browser that takes the next player. Throws `InputError` if there is none to start. */
  browser(): Promise<Browser>;
  close(): Promise<void>;
}

/** Players as pages of one headless browser. Each has a context of its own, or all but one would get no frames. */
export function chromiumPlayers(flags: readonly string[] = []): ChromiumPlayers {
  const shared = new Replaceable(
    () => launchBrowser(flags),
    (browser) => browser.isConnected(),
  );
  const oneAtATime = pLimit(1);

  /** A Worker's thread is known by being the one that is new, so Workers start one at a time. */
  const startWorker = (browser: Browser, page: Page, request: PlayerRequest): Promise<string | undefined> =>
    oneAtATime(async () => {
      const { plan, token, transport, address } = request;
      const before = await workerThreads(browser);
      await page.evaluate((setUp) => lab.open(JSON.parse(setUp)), JSON.stringify({ plan, token, transport, address }));
      return (await workerThreads(browser)).find((thread) => !before.includes(thread));
    });

  async function open(request: PlayerRequest): Promise<OpenPlayer> {
    const browser = await shared.get();
    const context = await browser.newContext({ viewport: { width: 320, height: 200 } });
    const server = await servePage(request.scripts);
    try {
      const page = await context.newPage();
      await load(page, server.url);
      const thread = await startWorker(browser, page, request);
      return new ChromiumPlayer(
        page,
        request.plan.measured,
        thread,
        request.profile ? await profileWorker(page) : undefined,
      );
    } catch (error) {
      await context.close().catch(() => {});
      throw error;
    } finally {
      server.close();
    }
  }

  async function score(): Promise<number> {
    const page = await (await shared.get()).newPage();
    try {
      return await page.evaluate<number>(`${await scoreScript()}; scoring.measureScore(${SCORING_TIME})`);
    } finally {
      await page.close();
    }
  }

  return { open, score, browser: () => shared.get(), close: () => shared.close() };
}

/** A game's module that throws while it loads leaves the page with no `lab`, and says why only here. */
async function load(page: Page, url: string): Promise<void> {
  let thrown: Error | undefined;
  page.once('pageerror', (error) => {
    thrown = error;
  });
  await page.goto(url, { timeout: 0 });
  if (thrown) throw new Error(thrown.stack ?? thrown.message);
}
