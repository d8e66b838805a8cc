import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { marked } from 'marked';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { report, run } from '../../lab/index.ts';
import { COUNTER_GAME } from '../../lab/plan/experiment/experiment.fixture.ts';
import { writeReport } from '../../lab/run/report/index.ts';
import { figureNamed, formatFigure } from '../../reports/index.ts';
import { panel, screensOf, useOfflineBrowser } from './report.fixture.ts';
import { resultsIn } from './zerolag.fixture.ts';

const open = useOfflineBrowser();
const dir = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
afterAll(() => rmSync(dir, { recursive: true }));

function play(out, settings) {
  return run(settings, { baseDir: dir, out: join(dir, out), workers: 1 });
}

function figureOf(cell, name) {
  return formatFigure(cell.metrics[name], figureNamed(name).unit);
}

describe('the report of a matrix against its baseline', () => {
  const file = join(dir, 'now/report.html');
  let cells = [];
  beforeAll(async () => {
    const settings = {
      ...{ duration: '4s', warmup: '1s', repeats: 2, gameOptions: { entities: 10 }, thresholds: ['cancelRate < 1%'] },
      matrix: { 'network.rtt': ['40ms', '300ms'], device: ['desktop', 'old-phone'] },
    };
    await play('before', settings);
    ({ cells } = (await play('now', { ...settings, engine: { timeout: '100ms' } })).results);
    await writeReport(join(dir, 'now'), { baseline: join(dir, 'before') });
  });

  it('opens with the verdict, what is modelled, the worst changes and where the game is playable', async () => {
    const page = await open(file);
    expect(await page.locator('.verdict').innerText()).toBe(
      'Failed: cancelRate < 1% is broken in 2 of 4 cells (cancelRate reaches 100%) and 2 of 4 cells did worse than the baseline.',
    );
    expect(await panel(page, 'Invalid or only modelled').innerText()).toContain('CPU cost is modelled');
    const changes = await panel(page, 'Worst changes against the baseline').getByRole('listitem').allInnerTexts();
    expect(changes).toHaveLength(3);
    expect(changes[0]).toContain('Cancel rate 0% → 100%');
    const map = await page.getByRole('table', { name: 'Playability' }).locator('strong').allInnerTexts();
    expect(map).toEqual(['Playable', 'Playable', 'Unplayable', 'Unplayable']);
  });

  it('shows the figures of results.json, in the heat maps and for each player', async () => {
    const page = await open(file);
    await page.getByLabel('Any metric').selectOption({ label: 'Staleness, p99' });
    for (const name of ['rollbackDepth.p95', 'wavesPerSecond', 'cancelRate', 'cpuMsPerSecond', 'staleness.p99']) {
      const tiles = page.getByRole('table', { name, exact: true }).getByRole('button');
      await expect.poll(() => tiles.allInnerTexts()).toEqual(cells.map((cell) => figureOf(cell, name)));
    }
    await page.locator(`[data-cell="${cells[1].id}"]`).first().click();
    await panel(page, 'Ledger').waitFor();
    const fold = page.locator('details', { hasText: 'Every figure of this cell' });
    await fold.locator('summary').click();
    const names = Object.keys(cells[1].metrics);
    const expected = names.map((name) => [name, ...[cells[1], ...cells[1].players].map((of) => figureOf(of, name))]);
    const shown = () => fold.locator('tbody tr').allInnerTexts();
    await expect.poll(shown, { timeout: 30_000 }).toEqual(expected.map((row) => row.join('\t')));
  });

  it("draws the cell's tails against the baseline's", async () => {
    const chart = (await open(file)).getByRole('img', { name: 'Rollback depth, p50 by percentile' });
    await chart.waitFor();
    const curves = await chart.locator('.line').evaluateAll((lines) => lines.map((line) => line.getAttribute('d')));
    expect(new Set(curves).size).toBe(2);
  });

  it('opens the viewer at the worst moment, plays to the end, and seeks back to the same picture', async () => {
    const page = await open(file);
    const opening = await screensOf(page);
    expect(new Set(opening).size).toBe(3);
    const [, units, player] = /an entity ([\d.]+ units) from its true place, for player (\d)/.exec(
      await panel(page, 'Replay').innerText(),
    );
    await page.getByText(new RegExp(`Player ${player} saw .*off by up to ${units}`)).waitFor();
    const scrubber = page.getByLabel('Step of the replay');
    await scrubber.fill('270');
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await page.getByText('4.00 s · step 300').waitFor();
    expect((await screensOf(page))[0]).not.toBe(opening[0]);
    await page.getByRole('button', { name: 'Worst moment' }).click();
    await expect.poll(() => screensOf(page), { timeout: 30_000 }).toEqual(opening);
  });

  it('can be used by keyboard alone', async () => {
    const page = await open(file);
    const tabTo = async (target) => {
      await target.waitFor();
      for (let stops = 0; stops < 40; stops++) {
        await page.keyboard.press('Tab');
        if (await target.evaluate((element) => element === document.activeElement)) return;
      }
      throw new Error(`Tab does not reach ${target}`);
    };
    await tabTo(page.getByRole('table', { name: 'Playability' }).getByRole('button').first());
    for (const key of ['ArrowDown', 'ArrowRight', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
    await page.locator('.cell-name', { hasText: 'network.rtt=40ms, device=old-phone' }).waitFor();
    const scrubber = page.getByLabel('Step of the replay');
    await tabTo(scrubber);
    for (const key of ['Home', 'ArrowRight']) await page.keyboard.press(key);
    await page.getByText(/s · step 1$/).waitFor();
  });

  it('fits a phone, and follows its theme', async () => {
    const page = await open(file, { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
    await screensOf(page);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(50);
    await page.getByRole('button', { name: 'Switch between light and dark' }).click();
    expect(await red()).toBeGreaterThan(200);
  });
});

describe('the report of a run that went wrong', () => {
  it('shows a desync with its diff, and no figure of a failed or invalid cell as if it were sound', async () => {
    writeFileSync(join(dir, 'faulty.ts'), COUNTER_GAME);
    const matrix = { 'gameOptions.fault': ['none', 'random', 'throw', 'harmless'] };
    await play('faulty', { game: 'faulty.ts', duration: '2s', warmup: 0, repeats: 1, matrix });
    // A simulated link never misses its conditions, so one cell is marked as a real runner's would be.
    const results = resultsIn(dir, 'faulty');
    Object.assign(results.cells[3], { status: 'invalid', reasons: ['the link missed its delay'] });
    writeFileSync(join(dir, 'faulty/results.json'), JSON.stringify(results));
    const page = await open(await writeReport(join(dir, 'faulty')));
    const tiles = (name) => page.getByRole('table', { name, exact: true }).getByRole('button').allInnerTexts();
    expect((await tiles('Playability')).slice(1)).toEqual(['Desync', 'Failed', 'Invalid']);
    expect((await tiles('wavesPerSecond')).slice(2)).toEqual(['failed', 'invalid']);
    expect(await panel(page, 'Invalid or only modelled').innerText()).toMatch(/out of cheese.*missed its delay/s);
    expect(await panel(page, 'Worst cells').locator('.badge').allInnerTexts()).toEqual(['Desync', 'Failed', 'Invalid']);
    const [{ path, expected, actual }] = results.cells[1].desync.fields;
    expect(await panel(page, 'The desync').innerText()).toContain([path, expected, actual].join('\t'));
  });
});

describe('hostile names', () => {
  const NAMES = ['</script><img src=x onerror=alert(1)>', '=1+1', '@a|b `c` *d* [e](f) &amp; ]]> "g", \\', '<!--'];
  const hostile = join(dir, 'hostile');
  beforeAll(async () => {
    const game = COUNTER_GAME.replace("=== 'throw'", "!== 'none'").replace("'out of cheese'", 'options.fault');
    writeFileSync(join(dir, 'hostile.ts'), game);
    const matrix = { 'gameOptions.fault': NAMES };
    await play('hostile', { name: NAMES[0], game: 'hostile.ts', duration: '1s', warmup: 0, repeats: 1, matrix });
  });

  it('stay text in HTML', async () => {
    const page = await open(join(hostile, 'report.html'));
    expect(await page.title()).toBe(`${NAMES[0]} · ZeroLag Lab`);
    expect(await page.locator('h1').innerText()).toBe(NAMES[0]);
    expect(await page.getByRole('table', { name: 'Playability' }).locator('tbody th').allInnerTexts()).toEqual(NAMES);
    expect(await page.locator('img').count()).toBe(0);
  });

  it('stay text in Markdown', async () => {
    const page = await open(join(hostile, 'report.html'));
    await page.setContent(marked.parse(await report(hostile, { format: 'markdown' })));
    expect(await page.locator('h2').innerText()).toBe(`ZeroLag Lab: ${NAMES[0]}`);
    const labels = NAMES.map((name) => `gameOptions.fault=${name}`);
    expect(await page.locator('td:first-child').allInnerTexts()).toEqual(labels);
    for (const name of NAMES) expect(await page.locator('ul').first().innerText()).toContain(`Error: ${name}`);
    expect(await page.locator('img, script, a, em').count()).toBe(0);
  });

  it('stay text in JUnit', async () => {
    const page = await open(join(hostile, 'report.html'));
    const read = (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('parsererror, testcase')].map((test) =>
        [test.getAttribute('classname'), test.getAttribute('name'), test.textContent].map(String),
      );
    expect(await page.evaluate(read, await report(hostile, { format: 'junit' }))).toEqual(
      NAMES.map((name) => [NAMES[0], `gameOptions.fault=${name}`, expect.stringContaining(`Error: ${name}`)]),
    );
  });

  it('stay text in CSV, where a spreadsheet would run a formula', async () => {
    const rows = Papa.parse(await report(hostile, { format: 'csv' }), { header: true, skipEmptyLines: true }).data;
    expect(rows.map((row) => row['gameOptions.fault'])).toEqual([NAMES[0], "'=1+1", `'${NAMES[2]}`, NAMES[3]]);
  });
});
