// A browser that the lab neither starts nor drives, on another machine, and with nothing but the printed address.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { formatFigure } from '../../reports/index.ts';
import { resultsIn } from '../e2e/zerolag.fixture.ts';
import { invited, WITH_A_GUEST } from './invitation.fixture.ts';
import { twoMachines } from './two-machines.fixture.ts';

const setHidden = (page, value) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

test('a guest plays through its link, comes back from a locked screen, and is set beside its emulation', async () => {
  const [machines, dir] = [await twoMachines(), folderWith({ 'e.yaml': WITH_A_GUEST })];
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
  for (const cost of [guest.measuredCpu, guest.emulatedCpu]) expect(shown).toContain(formatFigure(cost, 'ms/s'));
});
