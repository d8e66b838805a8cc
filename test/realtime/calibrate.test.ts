import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../lab/host/browser.ts';
import { resolveDevice } from '../../lab/plan/devices/index.ts';
import { arenaWith, scratchFolder } from '../e2e/browser.fixture.ts';
import { zerolag } from '../e2e/zerolag.fixture.ts';

test('a game with no cost model can be slowed in sim once it is calibrated', async () => {
  const cwd = dirname(arenaWith());
  writeFileSync(join(cwd, 'slow.yaml'), 'game: variant.ts\nrunner: sim\nduration: 2s\ndevice: old-phone\n');
  expect((await zerolag(cwd, 'run', 'slow.yaml')).exitCode).toBe(2);

  const short = ['--set', 'duration=2s', '--set', 'warmup=1s'];
  const { exitCode, stderr } = await zerolag(cwd, 'calibrate', 'variant.ts', '--vary', 'entities=600,10', ...short);
  expect(exitCode, stderr).toBe(0);
  const [light, heavy] = JSON.parse(readFileSync(join(cwd, 'variant.costs.json'), 'utf8')).costs.samples;
  expect([light.at, heavy.at]).toEqual([10, 600]);
  // Matches this short cannot rank the steps' microseconds, but can rank the frames.
  expect(heavy.view).toBeGreaterThan(light.view);
  expect(Math.min(light.step, heavy.step)).toBeGreaterThan(0);

  expect((await zerolag(cwd, 'run', 'slow.yaml', '--out', 'run')).exitCode).toBe(0);
  const [{ metrics }] = JSON.parse(readFileSync(join(cwd, 'run/results.json'), 'utf8')).cells;
  expect(metrics['device.slowdown']).toBeCloseTo(16);
});

test('--serve writes the profile of the browser that opens its page, and takes nothing else', async () => {
  const cwd = scratchFolder();
  const serving = zerolag(cwd, 'calibrate', '--serve', '--name', 'My "phone"');
  const [url] = /http:\/\/127\.0\.0\.1:\S+/.exec(String(await once(serving.stdout, 'data')));
  const post = async (to, body) => (await fetch(to, { method: 'POST', body })).status;
  expect(await post(new URL('/', url), '{"score":500,"frameRate":60}')).toBe(404);
  for (const body of ['{', '{"score":-1,"frameRate":60}', ' '.repeat(5000)]) expect(await post(url, body)).toBe(400);

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  expect((await serving).exitCode).toBe(0);
  const { name, speed, frameRate } = resolveDevice('device.json', { baseDir: cwd });
  expect(name).toBe('My "phone"');
  await page.getByText(`Score ${speed.score}, ${frameRate} frames a second`).waitFor();
});
