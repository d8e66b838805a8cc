import { describe, expect, test } from 'vitest';
import { renderTrendCsv, renderTrendMarkdown } from '../../../reports/index.ts';
import { compareRuns } from '../../compare/compare-runs.ts';
import { cellOf, noise, runOf } from '../../compare/runs.fixture.ts';
import { trend } from './trend.ts';

/** A run for each cost, of six matches that stray from it by `spread`, with seeds of its own. */
function releases(costs, { spread = 0.02, repeats = 6, seed = 1, cell = () => ({}) } = {}) {
  const draw = noise(seed);
  return costs.map((cost, run) => ({
    ...runOf(cellOf({ cpuMsPerSecond: draw(repeats, cost, spread * cost) }, { firstSeed: 100 * run, ...cell(run) })),
    label: `v${run + 1}`,
  }));
}
const flat = (count, cost = 10) => new Array(count).fill(cost);
const CREEPING = Array.from({ length: 9 }, (_, run) => 10 * 1.03 ** run);

describe('a drift', () => {
  test('of eight steps of 3% is found, though no gate calls one of them worse', () => {
    const runs = releases(CREEPING);
    expect(runs.slice(1).map((run, index) => compareRuns(run, runs[index]).verdict)).not.toContain('worse');
    const { drifts, outcome, summary } = trend(runs);
    const [from, to] = [expect.closeTo(10, 0), expect.closeTo(12.67, 0)];
    expect(drifts).toMatchObject([{ cell: 'a', metric: 'cpuMsPerSecond', from, to, since: 0, until: 8, jumps: [] }]);
    expect([outcome, summary]).toEqual([
      'drifting',
      expect.stringContaining('between v1 and v9, with no step that a gate'),
    ]);
  });

  test('is found with one match in each run, from the runs alone', () => {
    expect(trend(releases(CREEPING, { repeats: 1, spread: 0.003 })).drifts).toHaveLength(1);
  });

  test('is found after an improvement, and after a long quiet history', () => {
    expect(trend(releases([...flat(4, 20), ...CREEPING])).drifts).toMatchObject([{ since: 4 }]);
    expect(trend(releases([...flat(90), ...CREEPING])).drifts).toHaveLength(1);
  });

  test('names the release at which it jumped', () => {
    expect(trend(releases([...flat(5), ...flat(3, 13)])).summary).toContain('a jump at v6');
    expect(trend(releases([...flat(8), 13])).drifts).toMatchObject([{ jumps: [8] }]);
  });

  test.each([
    ['an improvement', CREEPING.toReversed()],
    ['a regression that was mended', [...flat(3), ...flat(5, 15), 10]],
    ['one step within the margin', [...flat(4), ...flat(5, 10.45)]],
  ])('is not %s', (_, costs) => {
    expect(trend(releases(costs, { spread: 0.001 }))).toMatchObject({ outcome: 'steady', drifts: [] });
  });

  test('is not one rare stall after many quiet runs', () => {
    const runs = flat(200).map((_, run) =>
      runOf(cellOf({ cancelRate: [0, run === 199 ? 0.5 : 0] }, { firstSeed: 2 * run })),
    );
    expect(trend(runs).drifts).toEqual([]);
  });

  test('is rarely seen in equal releases, on machines whose speeds differ by more than the margin', () => {
    const alarms = flat(100).filter(
      (_, seed) => trend(releases(noise(seed + 500)(9, 10, 0.6), { seed })).drifts.length > 0,
    );
    expect(alarms.length).toBeLessThanOrEqual(5);
  });

  test('follows the tolerance, and can be left out', () => {
    expect(trend(releases(CREEPING), { tolerance: 0.4 }).drifts).toEqual([]);
    expect(trend(releases(CREEPING), { ignore: ['cpuMsPerSecond'] }).drifts).toEqual([]);
  });
});

describe('what cannot be compared', () => {
  const other = { conditions: { ...cellOf({ a: [1] }).conditions, fingerprint: 'g', duration: 5000 } };

  test('is a gap with its reason, and no drift', () => {
    const { cells, outcome } = trend(releases([5, 5, 10, 10], { cell: (run) => (run < 2 ? other : {}) }));
    expect(outcome).toBe('steady');
    expect(cells[0].figures.cpuMsPerSecond.map((point) => point?.matches)).toEqual([undefined, undefined, 6, 6]);
    expect(cells[0].leftOut[0]).toEqual({ run: 0, reason: expect.stringContaining('duration: 5000 → 20000') });
  });

  test.each([
    ['a single run', releases([10])],
    ['three runs without repeats', releases([10, 20, 30], { repeats: 1 })],
    [
      'a last run that failed',
      releases(flat(5), { cell: (run) => (run === 4 ? { status: 'failed', reasons: ['It threw.'] } : {}) }),
    ],
    ['a last run that was cut short', releases(flat(5)).map((run) => ({ ...run, plannedCells: 2 }))],
  ])('%s gives no verdict', (_, runs) => {
    expect(trend(runs).outcome).toBe('unjudged');
  });
});

test('a trend says what changed at each run, and warns of an order that looks wrong', () => {
  const [first, second] = releases(flat(2));
  const { runs, warnings } = trend([
    { ...first, code: 'aaaaaaaa', host: { ...first.host, browser: 'Chromium 140' } },
    {
      ...second,
      code: 'bbbbbbbb',
      host: { ...first.host, browser: 'Chromium 141' },
      timing: { started: '2025', elapsed: 1 },
    },
  ]);
  expect(runs[1].changes).toEqual([
    "the game's code: aaaaaaa → bbbbbbb",
    "the browser's version: Chromium 140 → Chromium 141",
  ]);
  expect(warnings).toEqual([expect.stringContaining('v2 was played before v1')]);
});

test('a label stays text in Markdown and CSV', () => {
  const found = trend(releases(CREEPING).map((run) => ({ ...run, label: `=${run.label}|<b>` })));
  expect(renderTrendMarkdown(found)).toContain('| \\=v9\\|&lt;b> |');
  expect(renderTrendCsv(found).split('\n')[9]).toMatch(
    /^9,"'=v9\|<b>",.*,a,cpuMsPerSecond,12\.\d+,12\.\d+,1[23]\.\d+,6,true$/,
  );
});
