import pLimit from 'p-limit';
import type { Browser, Page } from 'playwright-core';
import { isSeeing, type LabPage } from '../../../../../clients/internal.ts';
import { launchBrowser, versionOf } from '../../../../host/browser.ts';
import { Replaceable } from '../../../../host/replaceable.ts';
import { within } from '../../../../host/waiting.ts';
import { labScript } from '../../bundles.ts';
import { type ClientPage, HOST_SCORING_TIME, type PageRequest, type Pages } from '../page.ts';
import { HungBotWatch } from './hung-bot.ts';
import { chromiumPage } from './page.ts';
import { OPENING_LIMIT, Windows } from './windows.ts';
import { profileWorker } from './worker-profiler.ts';
import { workerThreads } from './worker-threads.ts';

declare const lab: LabPage;

/** In ms: a Worker that hangs must not keep all later ones from starting. */
const WORKER_LIMIT = 120_000;

export interface ChromiumPages extends Pages {
  /** The browser that takes the next player. Throws `InputError` if there is none to start. */
  browser(): Promise<Browser>;
  /** Opens windows for this many players now, so that the stir of it is over before a match is measured. */
  prepare(count: number): Promise<void>;
}

/** Players as pages of one headless browser. */
export function chromiumPages(): ChromiumPages {
  const shared = new Replaceable(
    async () => new Windows(await launchBrowser()),
    ({ browser }) => browser.isConnected(),
  );
  const oneAtATime = pLimit(1);

  /** A Worker's thread is known by being the one that is new, so Workers start one at a time. */
  const startWorker = (browser: Browser, page: Page, request: PageRequest): Promise<string | undefined> =>
    oneAtATime(async () => {
      const { plan, token, transport, address, fallback } = request;
      const before = await workerThreads(browser);
      const setUp = JSON.stringify({ plan, token, transport, address, fallback });
      await within(
        WORKER_LIMIT,
        'its Worker did not start',
        page.evaluate((text) => lab.open(JSON.parse(text)), setUp),
      );
      return (await workerThreads(browser)).find((thread) => !before.includes(thread));
    });

  async function open(request: PageRequest): Promise<ClientPage> {
    const windows = await shared.get();
    const window = await windows.take();
    try {
      await window.load(request.scripts);
      const thread = await startWorker(windows.browser, window.page, request);
      const profiler = request.profile ? await profileWorker(window.page) : undefined;
      const hungBot = isSeeing(request.plan.script) ? await HungBotWatch.open(window.page) : undefined;
      return chromiumPage(window, request.plan.measured, thread, profiler, hungBot);
    } catch (error) {
      await window.release(false);
      throw error;
    }
  }

  async function prepare(count: number): Promise<void> {
    const windows = await shared.get();
    const taken = await Promise.all(Array.from({ length: count }, () => windows.take()));
    await Promise.all(taken.map((window) => window.release(true)));
  }

  async function describe(): ReturnType<Pages['describe']> {
    const windows = await shared.get();
    const window = await windows.take();
    try {
      const scoring = `${await labScript('score')}; script.measureScore(${HOST_SCORING_TIME})`;
      const score = await within(OPENING_LIMIT, 'the browser ran no script', window.page.evaluate<number>(scoring));
      return { score, browser: versionOf(windows.browser) };
    } finally {
      await window.release(true);
    }
  }

  return { open, prepare, describe, browser: async () => (await shared.get()).browser, close: () => shared.close() };
}
