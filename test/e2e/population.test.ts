import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { COUNTER_GAME, folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { shareText } from '../../reports/index.ts';
import { panel, useOfflineBrowser } from './report.fixture.ts';
import { inShell, resultsIn, zerolag } from './zerolag.fixture.ts';

const open = useOfflineBrowser();

const FAR = '<b>far</b>';
const FILES = {
  'counter.ts': COUNTER_GAME,
  'sessions.csv': `rtt,weight,segment\n20,3,home\n520,1,${FAR}\n`,
  'e.yaml': `
game: counter.ts
transport: udp
duration: 1s
warmup: 0
repeats: 20
population: sessions.csv
playable: [cancelRate < 1%]
`,
};

const fieldsOf = (value, path = '') =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}/${key}`))
    : [path];

test('a population is told in the terminal and on a page of the report, cell by cell', async () => {
  const dir = folderWith(FILES);
  const axis = 'matrix.engine.timeout=[200ms, 350ms]';
  const { stdout, exitCode } = await zerolag(dir, 'run', 'e.yaml', '--set', axis, '--workers', '1', '--out', 'run');
  const [{ population }] = resultsIn(dir, 'run').cells;
  const blame = `Of the ${population.unplayable} unplayable matches, 100% have a player with segment ${FAR}`;
  expect(exitCode).toBe(0);
  expect(stdout).toContain(blame);
  const explained = await inShell(dir, /zerolag explain .*/.exec(stdout)[0]);
  expect(explained.stdout).toMatch(new RegExp(`match ${population.worst[0].match}\\n[^]*cancel`));

  const page = await open(join(dir, 'run/report.html'), { viewport: { width: 390, height: 800 } });
  const common = panel(page, 'What the unplayable matches have in common');
  expect(await common.innerText()).toContain(blame);
  expect(await panel(page, 'By segment').innerText()).toContain(shareText(population.segments[0].playableRate));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await panel(page, 'Playable matches').getByRole('button', { name: '350ms' }).click();
  await common.getByText('No match was unplayable.').waitFor();
});

test('tune prints its winner, a command that gives the same figure, and a page with the settings to paste', async () => {
  const dir = folderWith(FILES);
  const search = ['--vary', 'engine.inputDelay=0..6:3', '--maximize', 'playableRate', '--workers', '1'];
  const { stdout, exitCode } = await zerolag(dir, 'tune', 'e.yaml', ...search, '--json', '--out', 'tuned');
  const [{ best, own, trials }] = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(best).toMatchObject({ settings: { 'engine.inputDelay': 6 }, value: 1 });
  expect(own.value).toBeLessThan(0.9);
  const [stored, sample] = [join(dir, 'tuned/tuning.json'), packagePath('test/samples/tuning-1.json')].map((file) =>
    JSON.parse(readFileSync(file, 'utf8')),
  );
  expect(stored).toMatchObject({ format: 1, tunings: [{ best }] });
  expect(fieldsOf(stored)).toEqual(expect.arrayContaining(fieldsOf(sample)));
  await inShell(dir, `${best.reproduce} --workers 1 --out again`);
  expect(resultsIn(dir, 'again').cells[0].metrics).toMatchObject({ playableRate: 1, 'inputLatency.p95': best.against });

  const page = await open(join(dir, 'tuned/tuning.html'), { viewport: { width: 390, height: 800 } });
  expect(await page.locator('.verdict').innerText()).toMatch(/^With engine.inputDelay = 6, playableRate is 100% \(/);
  expect(await page.locator('pre').innerText()).toBe('engine:\n  inputDelay: 6');
  expect(await panel(page, 'The trade-off').locator('svg title').count()).toBe(trials.length);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
