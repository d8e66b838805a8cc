import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../lab/host/browser.ts';

/** Returns what opens a report with the network off. The test fails if the page logs, throws, or asks for anything. */
export function useOfflineBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  return async (path, options = {}, hash = '') => {
    const page = await browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(path).href;
    const trouble = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on(
      'request',
      (request) => request.url().split('#')[0] === url || /^blob:/.test(request.url()) || trouble.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.goto(url + hash);
    await page.locator('h1').waitFor();
    return page;
  };
}

export function panel(page, title) {
  return page.getByRole('region', { name: title, exact: true });
}

/** What each of the replay viewer's screens shows. */
export async function screensOf(page) {
  await page.getByRole('button', { name: 'Worst moment' }).waitFor();
  return page.locator('canvas').evaluateAll((screens) => screens.map((screen) => screen.toDataURL()));
}
