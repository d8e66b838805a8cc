import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cellOf, runOf } from '../../lab/compare/runs.fixture.ts';
import { run } from '../../lab/index.ts';
import { packagePath } from '../../lab/package-root.ts';
import { writeReport } from '../../lab/run/report/index.ts';
import { panel, screensOf, useOfflineBrowser } from './report.fixture.ts';

const open = useOfflineBrowser();
const dir = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
afterAll(() => rmSync(dir, { recursive: true }));

const SMALL = { duration: '2s', warmup: '500ms', transport: 'udp', gameOptions: { entities: 2 } };
const PHONE = { viewport: { width: 390, height: 800 } };

async function reportOf(out, settings) {
  await run({ ...SMALL, ...settings }, { baseDir: dir, out: join(dir, out), workers: 1 });
  return join(dir, out, 'report.html');
}

const tiles = (page, name) => page.getByRole('table', { name, exact: true }).getByRole('button').allInnerTexts();
const topOf = async (locator) => (await locator.boundingBox()).y;

describe('the report of three axes, one of which slows one player', () => {
  let file = '';
  beforeAll(async () => {
    const matrix = {
      'players.1.network.rtt': ['20ms', '300ms'],
      device: ['desktop', 'mid-phone'],
      'engine.timeout': ['100ms', '200ms'],
    };
    file = await reportOf('three', { network: { rtt: '20ms' }, players: 2, matrix });
  });

  it('opens on a phone with the answer, then the map, and the causes before the caveats', async () => {
    const page = await open(file, PHONE);
    expect(await page.locator('.answer').innerText()).toBe(
      'The game is playable in 6 of 8 cells, and unplayable where players.1.network.rtt is 300ms and engine.timeout is 100ms.',
    );
    const map = await page.getByRole('table', { name: 'Playability' }).boundingBox();
    expect(map.y + map.height).toBeLessThan(800);
    expect(await panel(page, 'Worst cells').innerText()).toMatch(
      /100% of player 1's cancellable .* One way takes 150 ms, and the timeout is 100 ms. Set engine.timeout to 2[05]0ms/,
    );
    expect(await topOf(panel(page, 'Worst cells'))).toBeLessThan(await topOf(panel(page, 'Invalid or only modelled')));
  });

  it('names the value that works, follows a held one, and maps each player', async () => {
    const page = await open(file);
    const farTile = async (name) => (await tiles(page, name))[2].replace(/\s+/g, ' ');
    expect(await farTile('Playability')).toBe('Unplayable playable with timeout 200ms');
    await page.getByLabel('engine.timeout', { exact: true }).first().selectOption({ label: '200ms' });
    await expect.poll(() => farTile('Playability')).toBe('Playable for both players');
    await page.getByLabel('Hold engine.timeout').selectOption({ label: '100ms' });
    await expect.poll(() => farTile('Playability')).toBe('Unplayable for player 1: 150 ms one way, past the timeout');
    expect([await farTile('cancelRate'), await page.locator('.cell-name .badge').innerText()]).toEqual([
      '100%',
      'Unplayable for player 1',
    ]);
    for (const [label, rate, word] of [
      ['all players pooled', '50%', 'Unplayable'],
      ['player 0', '0%', 'Playable'],
    ]) {
      await page.getByLabel('Figures of').selectOption({ label });
      await expect.poll(() => farTile('cancelRate')).toBe(rate);
      expect(await farTile('Playability')).toMatch(new RegExp(`^${word}`));
    }
  });

  it('keeps the view in the address, through a reload and back again', async () => {
    const page = await open(file);
    const chosen = (label) => page.getByLabel(label, { exact: true }).locator(':checked').innerText();
    await page.getByLabel('Down').selectOption({ label: 'engine.timeout' });
    await page.getByLabel('Any metric').selectOption({ label: 'Staleness, p99' });
    const opening = await page.locator('.cell-name strong').innerText();
    await page.getByRole('table', { name: 'Playability' }).getByRole('button').first().click();
    await page.locator('.cell-name', { hasText: 'rtt=20ms' }).waitFor();
    const cell = await page.locator('.cell-name strong').innerText();
    await page.reload();
    expect([await chosen('Down'), await chosen('Any metric')]).toEqual(['engine.timeout', 'Staleness, p99']);
    expect(await page.locator('.cell-name strong').innerText()).toBe(cell);
    await page.goBack();
    await page.locator('.cell-name', { hasText: opening }).waitFor();
    await page.goBack();
    await expect.poll(() => chosen('Any metric')).toBe('Delivery latency, p95');
  });

  it('opens at the part that its address names, whatever else the address holds', async () => {
    const page = await open(file, {}, '#cell?cell=none&down=none&player=9&metric=none');
    await screensOf(page);
    expect(Math.abs((await topOf(page.locator('#cell'))) - 48)).toBeLessThan(4);
  });

  it("keeps a table's names in sight while its figures scroll", async () => {
    const page = await open(file, PHONE);
    await panel(page, 'Ledger').waitFor();
    const fold = page.locator('details', { hasText: 'Every figure of this cell' });
    await fold.locator('summary').click();
    const scrolled = await fold.locator('.scrolls').evaluate((box) => {
      box.scrollTo(1000, 1000);
      const [frame, head, name] = [box, box.querySelector('thead'), box.querySelector('tbody th')].map((each) =>
        each.getBoundingClientRect(),
      );
      return {
        moved: [box.scrollLeft > 0, box.scrollTop > 0],
        offsets: [head.top - frame.top, name.left - frame.left].map(Math.round),
      };
    });
    expect(scrolled).toEqual({ moved: [true, true], offsets: [0, 0] });
    expect(await page.locator('main').innerText()).not.toContain('`');
  });
});

it("an outage is drawn in the timeline, whose cursor is the replay's, and the replay steps by button and key", async () => {
  const events = [{ at: '1s', for: '2s', player: 1, network: { loss: '100%' } }];
  const page = await open(await reportOf('outage', { duration: '4s', engine: { predictionLimit: '500ms' }, events }));
  await screensOf(page);
  const timeline = panel(page, 'Timeline');
  await page.getByLabel('Timeline of').selectOption({ label: 'Player 1' });
  const [band, lane] = [
    await timeline.getByText('Player 1: loss 100%').boundingBox(),
    await timeline.locator('.chart').first().boundingBox(),
  ];
  expect([(band.x - lane.x) / lane.width, band.width / lane.width]).toEqual([
    expect.closeTo(0.25),
    expect.closeTo(0.5),
  ]);
  await timeline
    .locator('.chart')
    .first()
    .click({ position: { x: 0.7 * lane.width, y: 20 } });
  await page.getByText(/Player 1 saw standing still, \d+ steps behind/).waitFor();
  const scrubber = page.getByLabel('Step of the replay');
  expect(Math.abs((await scrubber.inputValue()) - (0.5 + 2.8) * 60)).toBeLessThanOrEqual(1);
  await scrubber.fill('60');
  await timeline.getByText('Readings at 0–1 s').waitFor();
  await page.getByRole('button', { name: 'One step on' }).click();
  await page.getByText('step 61').waitFor();
  await page.locator('canvas').first().click();
  for (const key of ['ArrowRight', 'Shift+ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
  await page.getByText('step 71').waitFor();
  await page.getByRole('button', { name: 'One step back' }).click();
  await page.getByText('step 70').waitFor();
});

it("win rate is drawn against one player's lag, with its intervals", async () => {
  const tug = JSON.stringify(packagePath('lab/measure/tug.fixture.ts'));
  const outcomes = '(_, match) => ({ score: match.cancelled.length > 0 ? [1, 0] : [0, 1] })';
  writeFileSync(join(dir, 'scored.ts'), `import tug from ${tug};\nexport default { ...tug, outcomes: ${outcomes} };\n`);
  const matrix = { 'players.1.network.rtt': ['20ms', '200ms', '500ms'] };
  const page = await open(
    await reportOf('wins', { game: 'scored.ts', gameOptions: {}, duration: '1s', repeats: 6, players: 2, matrix }),
  );
  const wins = panel(page, 'Win rate by players.1.network.rtt');
  expect(await wins.locator('.finding').innerText()).toBe(
    'Player 1 wins 100% of matches where players.1.network.rtt is 20ms, and 0% at 500ms. The intervals first part at 500ms.',
  );
  expect(await wins.locator('circle title').allTextContents()).toEqual(
    ['100%', '100%', '0%'].map((rate) => expect.stringContaining(`Player 1 ${rate}`)),
  );
  expect(await panel(page, 'Every outcome').innerText()).toContain('100% (61% to 100%)');
});

it("a load's hardest stages are the hardest, not the first", async () => {
  const stages = [0.1, 0.2, 0.3, 0.9, 0.5].map((cpu, index) =>
    cellOf(
      { 'relay.cpu': [cpu], 'load.matches': [index + 1] },
      { id: `m${index}`, runner: 'load', params: { matches: index + 1 } },
    ),
  );
  writeFileSync(join(dir, 'results.json'), JSON.stringify({ ...runOf(...stages), kind: 'load', axes: ['matches'] }));
  const page = await open(await writeReport(dir));
  expect(await panel(page, 'Hardest cells').getByRole('button').allInnerTexts()).toEqual(
    [4, 5, 3].map((count) => `matches ${count}`),
  );
});

it("the page's script does not carry the library that checks stored files", () => {
  expect(readFileSync(packagePath('dist/report-page/script.js'), 'utf8').includes('ZodError')).toBe(false);
});
