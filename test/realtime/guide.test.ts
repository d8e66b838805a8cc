import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../lab/host/browser.ts';
import { typeIn } from '../e2e/guide.fixture.ts';

const SOON = { timeout: 30_000, interval: 50 };
const COLOURS = ['56b4e9', 'e69f00'];

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function start({ follow }) {
  const server = follow('npm start', { detached: true, reject: false });
  onTestFinished(() => void process.kill(-server.pid, 'SIGKILL'));
  for (;;) {
    const [text] = await Promise.race([once(server.stdout, 'data'), server.then(({ stderr }) => expect.fail(stderr))]);
    if (/http:/.test(text)) return /http:\S+/.exec(text)[0];
  }
}

async function open(url) {
  const page = await browser.newPage({ viewport: { width: 640, height: 720 } });
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

const text = (page, selector) => expect.poll(() => page.textContent(selector), SOON);
const click = (page, x, y) => page.click('canvas', { position: { x, y } });

function colourAt(page, x, y) {
  const read = ([column, row]) => [
    ...document.querySelector('canvas').getContext('2d').getImageData(column, row, 1, 1).data,
  ];
  return expect.poll(async () => Buffer.from(await page.evaluate(read, [x, y])).toString('hex', 0, 3), SOON);
}

test("two tabs play the guide's game to its end, through a reload", async () => {
  const reader = typeIn();
  await reader.follow('npm run build');
  const url = await start(reader);
  const first = await open(url);
  await text(first, '#status').toBe('Player 0: unplayable, connecting');
  const second = await open(url);
  for (const page of [first, second]) await text(page, '#news').toBe('Click to walk. Space shoves.');

  await Promise.all([click(first, 270, 100), click(second, 330, 100)]);
  await colourAt(second, 270, 100).toBe(COLOURS[0]);
  await colourAt(first, 330, 100).toBe(COLOURS[1]);
  await expect
    .poll(() => first.keyboard.press('Space').then(() => second.textContent('#news')), { ...SOON, interval: 500 })
    .toBe('Player 0 shoves!');
  await colourAt(second, 540, 300).toBe(COLOURS[1]);

  await second.reload();
  await colourAt(second, 270, 100).toBe(COLOURS[0]);
  await click(second, 300, 300);
  for (const page of [first, second]) {
    await text(page, '#status').toBe('The match is over. Reload to play again.');
    await text(page, '#news').toBe('Player 1 wins.');
  }
});

test('a strict policy stops the game and names the remedy, after which a page plays a bot in Node', async () => {
  const reader = typeIn();
  const server = join(reader.folder, 'server.ts');
  const strictly = `response.setHeader('Content-Security-Policy', "script-src 'self'");`;
  writeFileSync(server, readFileSync(server, 'utf8').replace('response) => {', `$& ${strictly}`));
  await reader.follow('npm run build');
  await text(await open(await start(reader)), '#status').toMatch(/^Stopped: .*Run `zerolag codegen`/);

  await reader.follow('npx zerolag codegen game.ts --out generated.js');
  await reader.follow('npm run build -- --inject:./generated.js');
  await reader.run('npx esbuild bot.ts alone.ts --bundle --format=esm --packages=external --outdir=dist');
  const url = await start(reader);
  const page = await open(url);
  await text(page, '#status').toMatch(/^Player 0/);
  expect((await reader.run(`node dist/bot.js ${url}`, { timeout: 60_000 })).stdout).toMatch(/^walk \w+\nPlayer 1 won$/);
  await text(page, '#news').toBe('Player 1 wins.');
  expect((await reader.run('node dist/alone.js')).stdout).toBe('Player 1 won');
});
