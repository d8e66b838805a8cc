// Commands that a phone reaches by the printed address: a browser in a network namespace of its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { drawnAt, holdPad, reading, SOON } from '../../realtime/play.fixture.ts';
import { invited, WITH_A_GUEST } from '../invitation.fixture.ts';
import { COMPUTER, twoMachines } from '../two-machines.fixture.ts';

test('without --host no other machine reaches the lab, and Ctrl-C ends the wait', async () => {
  const machines = await twoMachines();
  const { child, printed } = machines.zerolag(folderWith({ 'e.yaml': WITH_A_GUEST }), 'run', 'e.yaml');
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
