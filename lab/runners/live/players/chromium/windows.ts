import type { Browser, BrowserContext, Page } from 'playwright-core';
import { FirstFailure, within } from '../../../../host/waiting.ts';
import { type PageServer, type Scripts, servePages } from '../page-server.ts';

/** In ms. */
const CLEARING_LIMIT = 3000;
const LOADING_LIMIT = 60_000;
export const OPENING_LIMIT = 90_000;

/** A window of the browser, lent to one player at a time. */
export interface LabWindow {
  readonly page: Page;
  load(scripts: Scripts): Promise<void>;
  /** Ends all that the page started. A sound window is kept for the next player. */
  release(isSound: boolean): Promise<void>;
}

/**
 * A browser's windows. Each has a context of its own, or all but one would get no frames. A new one is slow to open,
 * so matches take turns in the same ones, each in a new document.
 */
export class Windows {
  private readonly free: LabWindow[] = [];

  constructor(readonly browser: Browser) {}

  async take(): Promise<LabWindow> {
    return this.free.pop() ?? this.open();
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  private async open(): Promise<LabWindow> {
    const context = await this.browser.newContext({ viewport: { width: 320, height: 200 } });
    const page = await newPage(this.browser, context);
    const server = await servePages();
    if (page.isClosed()) server.close();
    page.once('close', server.close);
    const discard = async (): Promise<void> => {
      if (this.free.includes(window)) this.free.splice(this.free.indexOf(window), 1);
      await context.close().catch((error) => {
        if (this.browser.isConnected()) throw error;
      });
    };
    page.once('crash', () => this.free.includes(window) && discard().catch(() => {}));
    const clear = async (): Promise<void> => {
      await page.goto(server.blankUrl, { timeout: CLEARING_LIMIT });
      this.free.push(window);
    };
    const window: LabWindow = {
      page,
      load: (scripts) => load(page, server, scripts),
      release: (isSound) => (isSound ? clear().catch(discard) : discard()),
    };
    return window;
  }
}

/** Playwright can wait for ever on a page whose process dies as it starts, so the browser is asked to tell of that. */
async function newPage(browser: Browser, context: BrowserContext): Promise<Page> {
  const failure = new FirstFailure();
  const session = await browser.newBrowserCDPSession();
  try {
    await session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    session.on('Target.targetCreated', ({ targetInfo }) =>
      session.on('Target.targetCrashed', ({ targetId }) => {
        if (targetId === targetInfo.targetId) failure.report(new Error("a new window's process died"));
      }),
    );
    return await within(OPENING_LIMIT, 'the browser opened no window', failure.unless(context.newPage()));
  } finally {
    session.detach().catch(() => {});
  }
}

/**
 * The page has its `lab` once the game's module has run, which is after the load event if the module awaits. One that
 * throws says why only here.
 */
async function load(page: Page, server: PageServer, scripts: Scripts): Promise<void> {
  const failure = new FirstFailure();
  const note = (error: Error): void => failure.report(new Error(error.stack ?? error.message));
  page.on('pageerror', note);
  try {
    await page.goto(server.offer(scripts), { timeout: 0 });
    await failure.unless(
      page.waitForFunction(() => 'lab' in globalThis, null, { polling: 20, timeout: LOADING_LIMIT }),
    );
  } finally {
    page.off('pageerror', note);
  }
}
