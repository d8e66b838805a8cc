import { Cleanup } from '../../../../host/cleanup.ts';
import { launchFirefox } from '../../../../host/firefox.ts';
import { Replaceable } from '../../../../host/replaceable.ts';
import { type ClientPage, HOST_SCORING_TIME, type PageRequest, type Pages } from '../page.ts';
import { openBooth } from './booth.ts';
import type { Visitor } from './visitor.ts';

/** In ms. */
const ARRIVAL_LIMIT = 30_000;

interface Window {
  readonly visitor: Visitor;
  close(): Promise<void>;
}

/** Players as windows of one headless Firefox, each of which waits at a booth. It is ready for `count` at once. */
export function firefoxPages(count: number): Promise<Pages> {
  const shared = new Replaceable(launchFirefox, (firefox) => firefox.isAlive());
  const windows = new Set<Window>();
  const free: Window[] = [];

  const openWindow = (): Promise<Window> =>
    Cleanup.onFailure(async (cleanup) => {
      const firefox = await shared.get();
      const booth = await cleanup.keep("a page's server", openBooth());
      await cleanup.keep('a window of Firefox', firefox.openWindow(booth.urls[0]));
      const visitor = await booth.awaitVisitor(ARRIVAL_LIMIT);
      if (!visitor) throw new Error("Firefox did not load the lab's page");
      const window = { visitor, close: cleanup.close };
      windows.add(window);
      cleanup.defer('a window of Firefox', () => windows.delete(window));
      return window;
    });

  async function take(): Promise<Window> {
    const window = free.pop();
    if (window && !window.visitor.isGone) return window;
    await window?.close();
    return openWindow();
  }

  /** A page that hangs would keep a core until its window is taken again. */
  const release = async (window: Window): Promise<void> =>
    window.visitor.isGone ? window.close() : void free.push(window);

  async function open(request: PageRequest): Promise<ClientPage> {
    const window = await take();
    const page = await window.visitor.open(request).catch(async (error) => {
      await release(window);
      throw error;
    });
    return { ...page, close: () => page.close().then(() => release(window)) };
  }

  async function describe(): ReturnType<Pages['describe']> {
    const window = await take();
    const { score } = await window.visitor.describe(HOST_SCORING_TIME).finally(() => release(window));
    return { score, browser: (await shared.get()).name };
  }

  return Cleanup.onFailure(async (cleanup) => {
    cleanup.keep('Firefox', shared);
    cleanup.defer("Firefox's windows", () => Promise.all([...windows].map((window) => window.close())));
    while (free.length < count) free.push(await openWindow());
    return { open, describe, close: cleanup.close };
  });
}
