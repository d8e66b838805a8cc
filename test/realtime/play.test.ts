import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { launchBrowser } from '../../lab/host/browser.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { planted } from '../../lab/plan/games/scaffold.fixture.ts';
import { BAD_LINKS } from '../../lab/runners/sim/match.fixture.ts';
import { arenaWith } from '../e2e/browser.fixture.ts';
import { zerolag } from '../e2e/zerolag.fixture.ts';
import { drawnAt, holdPad, playing, reading, SOON, smallestText, text } from './play.fixture.ts';

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function play(...args) {
  const child = zerolag('.', 'play', ...args);
  const [printed] = await Promise.race([once(child.stdout, 'data'), child.then(({ stderr }) => expect.fail(stderr))]);
  return { child, url: /http:\S+/.exec(printed)[0], watchUrl: /To watch: (\S+)/.exec(printed)?.[1] };
}

async function open(url, device = { viewport: { width: 640, height: 480 } }) {
  const context = await browser.newContext(device);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Holds a key on one page until each of the others shows that player at the nearer wall. Returns that wall. */
async function runToWall(page, player, watchers = [page]) {
  await expect.poll(() => drawnAt(page, player), SOON).toBeGreaterThan(0);
  const wall = Math.round(await drawnAt(page, player));
  expect(await drawnAt(page, player)).not.toBeCloseTo(wall, 1);
  await page.keyboard.down(wall === 0 ? 'ArrowLeft' : 'KeyD');
  for (const watcher of watchers) await expect.poll(() => drawnAt(watcher, player), SOON).toBeCloseTo(wall, 1);
  return wall;
}

test('alone, a key moves the player of a game given by its path', async () => {
  const { url } = await play('--against', 'nobody', '--game', packagePath('lab/tools/init/scaffold/game.ts'));
  const page = await open(url);
  await playing(page);
  await runToWall(page, 0);
  await text(page, '#status').toBe('Linear mode');
  await text(await open(`${url}?watch`), '#notice').toMatch(/no match to watch/);
  await reading(page, 'frameTime.p50').toBeGreaterThan(0);
});

test('against a bot, the panel shows the link and the device, a reload rejoins, one watches, and Ctrl-C ends all', async () => {
  const unarmed = 'script=[{ command: move, every: 50ms }]';
  const { child, url, watchUrl } = await play('--rtt', '240ms', '--set', 'device.stepCost=1ms', '--set', unarmed);
  const page = await open(url);
  await playing(page);
  const wall = await runToWall(page, 0);
  await reading(page, 'link.rtt.p50').toBeGreaterThan(230);
  await reading(page, 'rollbackDepth.p95').toBeGreaterThan(12);
  await reading(page, 'deliveryLatency.p50').toBeGreaterThan(230);
  await reading(page, 'cpuMsPerSecond').toBeGreaterThan(120);
  await reading(page, 'hashChecks').toBeGreaterThan(0);
  await text(page, '#status').toBe('Connection poor: long round trip');

  await page.reload();
  await expect.poll(() => drawnAt(page, 0), SOON).toBeCloseTo(wall, 1);
  await reading(page, 'hashChecks').toBeGreaterThan(0);
  expect(await page.textContent('#warnings')).toBe('');

  const spectator = await open(watchUrl);
  await text(spectator, '#status').toBe('Watching');
  expect(await drawnAt(spectator, 0)).toBeCloseTo(wall, 1);
  await page.keyboard.up('ArrowLeft');
  await page.keyboard.down(wall === 0 ? 'KeyD' : 'ArrowLeft');
  await expect.poll(() => drawnAt(spectator, 0), SOON).not.toBeCloseTo(wall, 1);

  process.kill(-child.pid, 'SIGINT');
  expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
  await vi.waitFor(() => expect(() => process.kill(-child.pid, 0)).toThrow(/ESRCH/), SOON);
  await text(page, '#notice').toBe('zerolag play has ended.');
});

test('a bot that sees is the opponent, and one that throws is named with its line', async () => {
  const { source, line } = planted(
    'issue, now) => {',
    "if (state.runners.at(player).score > 1) throw new Error('rich');",
  );
  const game = join(folderWith({ 'game.ts': source }), 'game.ts');
  const { url } = await play('--game', game, '--set', 'script=collector', '--set', 'reaction=100ms');
  await text(await open(url), '#notice').toMatch(
    new RegExp(`"collector" failed for player 1 .*rich \\(game.ts, line ${line}\\)`),
  );
});

test.each(BAD_LINKS)('a reloaded page catches up on $name, and leaves no queue', async ({ network, rtt }) => {
  // As long a log as 10 s of a duel leave.
  const script = [{ command: 'move', every: '25ms' }, ...Array(480).fill({ command: 'ability', at: '0ms' })];
  const settings = { network, script, 'gameOptions.entities': 4 };
  const { url } = await play(
    ...Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${JSON.stringify(value)}`]),
  );
  const page = await open(url);
  await reading(page, 'hashChecks').toBeGreaterThan(10);
  await page.reload();
  await reading(page, 'hashChecks').toBeGreaterThan(10);
  // On 3g one way is as long as the timeout, so the frames' place within a step decides whether commands are late.
  const cause = network === '3g' ? '(long round trip|commands too late)' : 'long round trip';
  await text(page, '#status').toMatch(new RegExp(`^Connection (poor|unplayable): ${cause}`));
  await reading(page, 'link.rtt.p50').toBeLessThan(1.6 * rtt);
});

test('two tabs see each other move, and a third that takes a seat ends the one that had it', async () => {
  const { url } = await play('--against', 'tab', '--netem', 'delay 20ms loss 10%', '--transport', 'websocket');
  const first = await open(url);
  await text(first, '#notice').toBe('Waiting for the other players');
  const [second] = await Promise.all([first.context().waitForEvent('page'), first.click('#others a')]);
  await Promise.all([playing(first), playing(second)]);
  await Promise.all([runToWall(first, 0, [first, second]), runToWall(second, 1, [first, second])]);
  await reading(second, 'link.loss').toBeGreaterThan(0.02);
  await second.close();
  await text(first, '#away').toBe("Player 1's page is closed. Open player 1");
  await open(url);
  await text(first, '#notice').toBe('Player 0 was opened in another tab.');
});

test('an outage shows as unplayable, and the end of a match leads to a new one', async () => {
  const outage = 'events=[{ at: 500ms, for: 2500ms, player: 0, network: { loss: 100% } }]';
  const page = await open((await play('--set', 'duration=3s', '--set', outage)).url);
  await page.waitForFunction(() => document.body.textContent.includes('Connection unplayable: relay silent'));
  await text(page, '#notice').toBe('The match is over.');
  await page.setViewportSize({ width: 500, height: 600 });
  await page.locator('#again:focus').waitFor();
  const opacity = () => document.querySelector('canvas').getContext('2d').getImageData(9, 9, 1, 1).data[3];
  expect(await page.evaluate(opacity)).toBe(255);
  await page.keyboard.press('Space');
  // Only a new match has the outage again.
  await page.waitForFunction(() => document.body.textContent.includes('Connection unplayable: relay silent'));
});

test('after a match that the other tab has left, the next one starts at once', async () => {
  const { url, watchUrl } = await play('--against', 'tab', '--set', 'duration=3s');
  const [first, second, spectator] = await Promise.all([url, `${url}?player=1`, watchUrl].map((each) => open(each)));
  await Promise.all([playing(first), playing(second)]);
  await second.close();
  for (const page of [first, spectator]) await text(page, '#notice').toBe('The match is over.');
  await first.click('#again');
  await text(first, '#notice').toBe('Waiting for the other players');
});

test("a game that throws is named on the page, with the game's own line", async () => {
  const game = arenaWith({ onStep: "if (context.step === 5) throw new Error('boom');" });
  const page = await open((await play('--against', 'nobody', '--game', game)).url);
  await text(page, '#notice').toMatch(/step 5.*boom \(variant\.ts, line 4\)/);
});

test.each([
  ['as it loads', { onLoad: "if ('document' in globalThis) throw new Error('boom');" }],
  ['in `control`', { onLoad: "arena.control = () => { throw new Error('boom'); };" }],
])('a game that throws %s is named on the page and in the terminal', async (_, fault) => {
  const { child, url } = await play(arenaWith(fault));
  const logged = once(child.stderr, 'data');
  await text(await open(url), '#notice').toMatch(/boom \(variant\.ts, line 2\)/);
  expect(String(await logged)).toMatch(/boom \(variant\.ts, line 2\)/);
});

test('a phone moves its player with the pad, on a page no wider than its screen', async () => {
  const page = await open((await play('--rtt', '240ms', '--set', 'script=idle')).url, PHONE);
  await playing(page);
  await expect.poll(() => drawnAt(page, 0), SOON).toBeLessThan(0.8);
  await holdPad(page, 'ArrowRight');
  await expect.poll(() => drawnAt(page, 0), SOON).toBeGreaterThan(0.9);
  await text(page, '#status').toMatch(/long round trip/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(await smallestText(page)).toBeGreaterThan(11);
});

test('the pad gets the keys that the game asks for, and a page that loses the lab can come back', async () => {
  const page = await open('about:blank', PHONE);
  let lab;
  await page.routeWebSocket(/lab$/, (socket) => {
    lab = socket;
    socket.connectToServer();
  });
  await page.goto((await play(packagePath('examples/fighter.ts'))).url);
  await expect.poll(() => page.locator('#pad span b').allTextContents(), SOON).toEqual(['Space', 'J', 'K']);
  expect(await smallestText(page)).toBeGreaterThan(11);
  await lab.close();
  await page.getByRole('button', { name: 'Come back' }).tap();
  await playing(page);
});

test('a seat that is not there, a dead link, a reload in an outage and a command that has ended are each named', async () => {
  const outage = 'events=[{ at: 0s, player: 0, network: { loss: 100% } }]';
  const [{ child, url }, later] = await Promise.all([play('--loss', '100%'), play('--set', outage)]);
  const [page, stray] = [await open(`${url}?player=1`), await open(`${url}?player=1`)];
  await text(page, '#again').toBe('Play as player 0');
  await page.click('#again');
  const reloaded = await open(later.url);
  await playing(reloaded);
  await reloaded.reload();
  for (const each of [page, reloaded]) await each.getByText('Nothing has come back through your link').waitFor();
  child.kill('SIGINT');
  await child;
  await stray.click('#again');
  await text(stray, '#notice').toBe('zerolag play has ended.');
});

test('a page of another origin gets no seat', async () => {
  const { url } = await play('--against', 'nobody');
  const [error] = await once(new WebSocket(`${url}lab`, { origin: 'http://localhost:1' }), 'error');
  expect(error.message).toMatch(/403/);
});
