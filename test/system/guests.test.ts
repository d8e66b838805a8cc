// A browser that the lab neither starts nor drives, on another machine, and with nothing but the printed address.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import jsQR from 'jsqr';
import { expect, test } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn } from '../e2e/zerolag.fixture.ts';
import { drawnAt, holdPad, reading, SOON } from '../realtime/play.fixture.ts';
import { COMPUTER, twoMachines } from './two-machines.fixture.ts';

const EXPERIMENT = `
runner: browser
duration: 2s
warmup: 500ms
network: { rtt: 80ms }
gameOptions: { entities: 20 }
players: [{}, { browser: guest }]`;
const INVITATION = /(http:\S+)\n((?:[█▀▄ ]+\n){10,})/;
const PIXELS = 4;

/** What a camera reads from a dark terminal. */
function scanned(drawing) {
  const rows = drawing
    .replace(/\n$/, '')
    .split('\n')
    .flatMap((line) => ['█▀', '█▄'].map((light) => [...line].map((half) => (light.includes(half) ? 255 : 0))));
  const enlarged = (items) => items.flatMap((item) => Array(PIXELS).fill(item));
  const image = enlarged(rows).flatMap((row) => enlarged(row).flatMap((grey) => [grey, grey, grey, 255]));
  return jsQR(Uint8ClampedArray.from(image), rows[0].length * PIXELS, rows.length * PIXELS)?.data;
}

/** Starts a command for the network, and gives the address that both its text and its QR code hold. */
async function invited(machines, cwd, ...args) {
  const started = machines.zerolag(cwd, ...args, '--host', '0.0.0.0');
  const [, url, drawing] = await started.printed(INVITATION);
  expect(scanned(drawing)).toBe(url);
  expect(await machines.fetchFromPhone(new URL(url).origin)).toBe('404');
  return { ...started, url };
}

const setHidden = (page, value) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

test('a guest plays through its link, comes back from a locked screen, and is set beside its emulation', async () => {
  const [machines, dir] = [await twoMachines(), folderWith({ 'e.yaml': EXPERIMENT })];
  const { child, printed, url } = await invited(machines, dir, 'run', 'e.yaml', '--out', 'run');
  const page = await machines.phonePage();
  // Slowed while it is scored, since a guest that is faster than the host cannot be emulated.
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate: 4 });
  await page.goto(url);
  expect(await page.evaluate(() => [isSecureContext, typeof SharedArrayBuffer])).toEqual([false, 'undefined']);
  await page.getByText('Playing match 1').waitFor();
  await setHidden(page, true);
  await printed(/The guest has gone/);
  await setHidden(page, false);
  await printed(/is here[\s\S]*is here/);
  await session.send('Emulation.setCPUThrottlingRate', { rate: 1 });

  const { exitCode, all } = await child;
  expect(exitCode, all).toBe(0);
  await page.getByText('The run is over').waitFor();
  const [{ warnings, players }] = resultsIn(dir, 'run').cells;
  const { guest, metrics, link } = players[1];
  expect(link.up.sent).toBeGreaterThan(20);
  expect(metrics).toMatchObject({ 'device.slowdown': 1, cpuMsPerSecond: guest.measuredCpu });
  expect(metrics.hashChecks).toBeGreaterThan(5);
  expect(metrics['link.rtt.p50']).toBeGreaterThan(79);
  // Each of these spans both clocks, which are an hour apart.
  for (const { metrics } of players) expect(metrics['deliveryLatency.p50']).toBeGreaterThan(79 - guest.clockError);
  expect(guest.emulatedCpu ?? 0, warnings.join('\n')).toBeGreaterThan(0);
  expect(all).toMatch(/CPU cost measured +Emulated.*\nPlayer 1 +[\d,]+ +[\d.]+ ms\/s +[\d.]+ ms\/s +[\d.]+×/);

  await page.goto(`${pathToFileURL(join(dir, 'run/report.html'))}#cell`);
  const shown = await page.getByRole('region', { name: 'A real device beside its emulation' }).textContent();
  for (const cost of [guest.measuredCpu, guest.emulatedCpu]) expect(shown).toContain(`${+cost.toPrecision(3)} ms/s`);
});

test('without --host no other machine reaches the lab, and Ctrl-C ends the wait', async () => {
  const machines = await twoMachines();
  const { child, printed } = machines.zerolag(folderWith({ 'e.yaml': EXPERIMENT }), 'run', 'e.yaml');
  const [, url] = await printed(/(http:\S+)\n.*--host 0\.0\.0\.0/);
  expect(await machines.fetchFromPhone(url.replace('127.0.0.1', COMPUTER))).toBe('ECONNREFUSED');
  child.kill('SIGINT');
  expect(await child).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('did not come') });
});

test('a phone takes a seat in play, unthrottled, and moves by touch', async () => {
  const machines = await twoMachines();
  const settings = ['--rtt', '100ms', '--device', 'old-phone', '--set', 'script=[{ command: move, every: 50ms }]'];
  const { url } = await invited(machines, '.', 'play', ...settings);
  const page = await machines.phonePage();
  await page.goto(url);
  await expect.poll(() => drawnAt(page, 0), SOON).toBeLessThan(0.8);
  await holdPad(page, 'ArrowRight');
  await expect.poll(() => drawnAt(page, 0), SOON).toBeGreaterThan(0.9);
  await reading(page, 'link.rtt.p50').toBeGreaterThan(99);
  await reading(page, 'deliveryLatency.p50').toBeGreaterThan(95);
  expect(await page.textContent('#warnings')).toMatch(/plays at its own speed/);
});

test('calibrate --serve measures a phone', async () => {
  const [machines, dir] = [await twoMachines(), folderWith()];
  const { child, url } = await invited(machines, dir, 'calibrate', '--serve');
  const page = await machines.phonePage();
  await page.goto(url);
  expect((await child).exitCode).toBe(0);
  await page.getByText(`Saved. Score ${JSON.parse(readFileSync(join(dir, 'device.json'), 'utf8')).score},`).waitFor();
});
