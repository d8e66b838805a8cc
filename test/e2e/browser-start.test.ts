import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../lab/host/browser.ts';

let browser;
let session;
beforeAll(async () => {
  browser = await launchBrowser();
  session = await browser.newBrowserCDPSession();
});
afterAll(() => browser.close());

test("a window loads no page of the browser's own", async () => {
  await (await browser.newPage()).goto('data:text/html,game');
  const { targetInfos } = await session.send('Target.getTargets', { filter: [{}] });
  expect(new Set(targetInfos.map(({ url }) => url))).toEqual(new Set(['data:text/html,game']));
});

test("the lab's list of disabled features turns none of Playwright's back on", async () => {
  const { commandLine } = await session.send('SystemInfo.getInfo');
  const lists = [...commandLine.matchAll(/--disable-features=(\S+)/g)].map(([, list]) => list.split(','));
  expect(lists.length).toBeGreaterThan(1);
  expect(lists.at(-1)).toEqual(expect.arrayContaining(lists.flat()));
});
