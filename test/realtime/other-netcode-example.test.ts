import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from '../../lab/host/browser.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

/** The example as a project of its own, with its dependencies installed. */
function copyOfExample() {
  const dir = folderWith();
  cpSync(packagePath('examples/other-netcode'), dir, { recursive: true });
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(packagePath(), join(dir, 'node_modules/zerolag-lab'));
  for (const name of ['esbuild', 'rollback-netcode', 'ws']) {
    symlinkSync(packagePath('node_modules', name), join(dir, 'node_modules', name));
  }
  return dir;
}

async function textOfReport(path, landmark = 'Deepest rollback') {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  await page.getByText(landmark).first().waitFor();
  return page.locator('body').innerText();
}

it('shows the latency and the rollbacks of a game on rollback-netcode, and gates a regression in it', {
  timeout: 240_000,
}, async () => {
  const dir = copyOfExample();
  const run = (out, rtt, repeats) => {
    const sets = [`network.rtt=${rtt}`, `repeats=${repeats}`, 'duration=1500ms', 'warmup=300ms', 'thresholds=[]'];
    return zerolag(dir, 'run', 'experiment.yaml', '--out', out, ...sets.flatMap((set) => ['--set', set]));
  };
  for (const [out, rtt, repeats] of [
    ['near', '20ms', 1],
    ['far', '200ms', 3],
  ]) {
    const { exitCode, stdout, stderr } = await run(out, rtt, repeats);
    expect(exitCode, stdout + stderr).toBe(0);
  }
  const [near, far] = ['near', 'far'].map((out) => resultsIn(dir, out).cells[0].metrics);
  // A command goes up its author's link and down the other player's: one round trip in all.
  expect(far['deliveryLatency.p50']).toBeGreaterThan(200);
  expect(far['deliveryLatency.p50'] - near['deliveryLatency.p50']).toBeGreaterThan(120);
  expect(far['inputLatency.p50']).toBeLessThan(far['deliveryLatency.p50'] / 2);
  expect(far['rollbackDepth.mean']).toBeGreaterThan(near['rollbackDepth.mean'] + 5);
  expect(far.rollbacksPerSecond).toBeGreaterThan(1);
  expect(far.hashChecks).toBeGreaterThan(100);
  const report = await textOfReport(join(dir, 'far/report.html'));
  // A figure is a range where the players differ.
  expect(report).toMatch(/Delivery latency, p95\s+[\d,.–]+ ms/);
  expect(report).toMatch(/Rollback depth, p95\s+[\d.–]+ steps/);
  expect(report).not.toMatch(/undefined|NaN/);

  const client = join(dir, 'client.ts');
  writeFileSync(client, readFileSync(client, 'utf8').replace('INPUT_DELAY = 0', 'INPUT_DELAY = 15'));
  expect((await run('planted', '200ms', 3)).exitCode).toBe(0);
  const gate = await zerolag(dir, 'gate', 'planted', '--baseline', 'far');
  expect(gate.exitCode, gate.stdout).toBe(1);
  expect(gate.stdout).toMatch(/input ?latency/i);
  expect((await zerolag(dir, 'gate', 'far', '--baseline', 'far')).exitCode).not.toBe(1);
});

it('plays one game on ZeroLag and on rollback-netcode over the same link, and sets them side by side', async () => {
  const dir = copyOfExample();
  const sets = ['network={ rtt: 200ms }', 'repeats=1', 'duration=2s', 'thresholds=[]'].flatMap((set) => ['--set', set]);
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', 'side-by-side.yaml', '--out', 'run', ...sets);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(stderr).toContain('Do not compare CPU cost or bytes');
  expect(stdout).toMatch(/zerolag\.ts .* ms .* ms .* ms .*\n.*rollback-netcode .* ms .* ms .* ms /);
  const { cells } = resultsIn(dir, 'run');
  expect(cells.map(({ metrics }) => metrics.wavesPerSecond === null)).toEqual([false, true]);
  for (const { metrics, players } of cells) {
    expect(metrics['deliveryLatency.p50']).toBeGreaterThan(200);
    expect(metrics.hashChecks).toBeGreaterThan(0);
    // Each player, since clocks that are a trip apart give one of them 25 steps and the other 1.
    for (const measured of [metrics, players[0].metrics, players[1].metrics]) {
      expect(measured['rollbackDepth.p50']).toBeGreaterThan(5);
    }
  }
  const report = await textOfReport(join(dir, 'run/report.html'), 'rollback-netcode');
  expect(report).toMatch(/Input latency, p95/);
  expect(report).not.toMatch(/undefined|NaN/);
});
