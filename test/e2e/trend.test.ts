import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cellOf, noise, runOf } from '../../lab/compare/runs.fixture.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { panel, useOfflineBrowser } from './report.fixture.ts';
import { gameRepository, gameWorking } from './repository.fixture.ts';
import { inShell, zerolag } from './zerolag.fixture.ts';

const open = useOfflineBrowser();

test('the example workflow keeps a history of labelled runs, and draws it', async () => {
  const { steps } = parse(readFileSync(packagePath('examples/github/trend.yml'), 'utf8')).jobs.trend;
  const script = steps.flatMap(({ name, run }) => (name ? run : [])).join('\n');
  const { dir, git, write, commit } = await gameRepository();
  const commits = [];
  let checkout;
  for (const release of ['1', '2']) {
    write('game.ts', gameWorking(release));
    await commit();
    await git('tag', `v${release}`);
    commits.push(await git('rev-parse', 'HEAD'));
    checkout = join(folderWith(), 'checkout');
    await execa('git', ['clone', dir, checkout]);
    const job = await inShell(checkout, script, { GITHUB_RUN_NUMBER: release, GITHUB_STEP_SUMMARY: 'summary.md' });
    expect(job.exitCode, job.stderr).toBe(0);
  }
  expect(readFileSync(join(checkout, 'summary.md'), 'utf8')).toMatch(/No drift found.*\| v2 \|.*the game's code/s);
  const { stdout } = await zerolag(checkout, 'trend', 'history/000001.json', 'runs/now', '--format', 'json');
  const runs = commits.map((hash, index) => ({ label: `v${index + 1}`, commit: hash }));
  expect(JSON.parse(stdout)).toMatchObject({ runs, drifts: [] });
});

test('the page names a drift, draws its intervals, and keeps a label as text', async () => {
  const draw = noise(1);
  const files = Array.from({ length: 9 }, (_, run) => {
    const cell = (id, cost) => cellOf({ cpuMsPerSecond: draw(6, cost, 0.2) }, { id, params: { device: id } });
    const results = { ...runOf(cell('desktop', 5), cell('phone', 10 * 1.03 ** run)), label: `<i>v${run + 1}` };
    return [`${run}.json`, JSON.stringify(results)];
  });
  const dir = folderWith(Object.fromEntries(files));
  const { stdout, exitCode } = await zerolag(dir, 'trend', ...files.map(([name]) => name));
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/^Getting worse: CPU cost at device=phone.*\ntrend.html$/),
  ]);
  const page = await open(join(dir, 'trend.html'), { viewport: { width: 390, height: 800 } });
  expect(await page.locator('.verdict').innerText()).toContain('between <i>v1 and <i>v9');
  expect((await page.locator('#summary .whiskers').getAttribute('d')).match(/V/g)).toHaveLength(9);
  expect(await panel(page, 'device=phone').locator('.badge').count()).toBe(1);
  await page.getByLabel('Cell').selectOption({ label: 'device=desktop' });
  await panel(page, 'device=desktop').waitFor();
  expect(await page.locator('.badge').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('trend refuses what is no run', async () => {
  expect(await zerolag('.', 'trend', 'no-such-run')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no-such-run'),
  });
});
