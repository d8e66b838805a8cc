import { describe, expect, test } from 'vitest';
import { compareRuns } from './compare-runs.ts';
import { cellOf, noise, runOf } from './runs.fixture.ts';

const CPU = 'cpuMsPerSecond';
const around = (mean) => [mean - 1, mean, mean + 1, mean];

/** With other seeds than the baseline's. */
function compare(before, after, options) {
  return compareRuns(runOf(cellOf(after, { firstSeed: 100 })), runOf(cellOf(before)), options);
}

describe('a figure', () => {
  test.each([
    [110, 'worse'],
    [105.5, 'inconclusive'],
    [103, 'same'],
    [97, 'same'],
    [90, 'better'],
  ])('that goes from 100 to %d is %s', (mean, verdict) => {
    expect(compare({ [CPU]: around(100) }, { [CPU]: around(mean) }).verdict).toBe(verdict);
  });

  test("has an effect size, and Student's interval", () => {
    const [change] = compare({ [CPU]: around(100) }, { [CPU]: around(110) }).cells[0].changes;
    expect(change).toMatchObject({
      baseline: 100,
      current: 110,
      difference: 10,
      relative: 0.1,
      margin: 5,
      severity: 2,
    });
    // t(0.975, 6) = 2.4469, and the standard error is √(1/3).
    expect(change.interval[0]).toBeCloseTo(10 - 2.4469 * Math.sqrt(1 / 3), 3);
  });

  test('may worsen by the tolerance, or near zero by its floor', () => {
    expect(compare({ [CPU]: around(100) }, { [CPU]: around(110) }, { tolerance: 0.15 }).verdict).toBe('same');
    expect(compare({ cancelRate: [0, 0, 0] }, { cancelRate: [0.002, 0.002, 0.002] }).verdict).toBe('same');
    expect(compare({ cancelRate: [0, 0, 0] }, { cancelRate: [0.05, 0.06, 0.05] }).verdict).toBe('worse');
  });

  test('for which more is better is worse when it falls', () => {
    const name = 'relay.matchesPerCore';
    expect(compare({ [name]: around(200) }, { [name]: around(150) }).verdict).toBe('worse');
  });

  test('that varies by seed is judged within each seed, where both runs have the same', () => {
    const before = [60, 140, 90, 110];
    const after = before.map((cost) => cost + 12);
    expect(compareRuns(runOf(cellOf({ [CPU]: after })), runOf(cellOf({ [CPU]: before }))).verdict).toBe('worse');
    expect(compare({ [CPU]: before }, { [CPU]: after }).verdict).toBe('inconclusive');
  });

  test('from a single match has no verdict', () => {
    expect(compare({ [CPU]: [100] }, { [CPU]: [101] }).verdict).toBe('inconclusive');
  });

  test('that is no longer measured is never a pass', () => {
    expect(compare({ [CPU]: around(100) }, { [CPU]: [null, null] }).verdict).toBe('inconclusive');
    const run = runOf(cellOf({ [CPU]: around(100) }));
    expect(compareRuns(run, run, { metrics: ['hostCpuMsPerSecond'] }).verdict).toBe('inconclusive');
  });

  test('of rollbacks is better once there are none', () => {
    const before = { 'rollbackDepth.count': [9, 9], 'rollbackDepth.mean': [3, 3], 'rollbackDepth.p95': [4, 4] };
    expect(compare(before, { 'rollbackDepth.count': [0, 0], 'rollbackDepth.mean': [null, null] }).verdict).toBe(
      'better',
    );
  });

  test('that is not required can fail the gate, but cannot hold it up unless it is named', () => {
    const [before, after] = [{ revokedEffects: [5, 20, 11] }, { revokedEffects: [18, 6, 15] }];
    expect(compare(before, after).verdict).toBe('same');
    expect(compare(before, after, { metrics: ['revokedEffects'] }).verdict).toBe('inconclusive');
    expect(compare(before, { revokedEffects: [80, 90, 85] }).verdict).toBe('worse');
  });

  test('that is misspelt, or has no better direction, is refused', () => {
    expect(() => compare({ [CPU]: [1] }, { [CPU]: [1] }, { metrics: ['cancelrate'] })).toThrow(
      /Did you mean cancelRate/,
    );
    expect(() => compare({ [CPU]: [1] }, { [CPU]: [1] }, { metrics: ['link.loss'] })).toThrow(/threshold/);
  });
});

test('among 200 noisy cells, chance alone is seldom called worse, and one real regression is found', () => {
  const draw = noise(1);
  const run = (firstSeed, slowCell) =>
    runOf(
      ...Array.from({ length: 200 }, (_, index) =>
        cellOf(
          { [CPU]: draw(10, index === slowCell ? 180 : 100, 20) },
          { id: `${index}`, params: { index }, firstSeed },
        ),
      ),
    );
  const verdicts = Array.from({ length: 40 }, () => compareRuns(run(100), run(1)).verdict);
  expect(verdicts.filter((verdict) => verdict === 'worse').length).toBeLessThanOrEqual(3);
  const { cells, summary } = compareRuns(run(100, 7), run(1));
  expect(cells.filter(({ verdict }) => verdict === 'worse').map(({ id }) => id)).toEqual(['7']);
  expect(summary).toMatch(/^Worse than the baseline in 1 of 200 cells, above all cpuMsPerSecond .* at index=7\.$/);
});

describe('cells', () => {
  const steady = (overrides) => cellOf({ [CPU]: [100] }, overrides);
  const reasons = (comparison) => [comparison.verdict, ...comparison.unpaired.map(({ reason }) => reason)];

  test('that are identical in sim pass outright, in any order and under any id', () => {
    const baseline = runOf(steady({ id: 'x', params: { a: 1, b: 2 } }), steady({ id: 'y', params: { a: 3, b: 2 } }));
    const current = runOf(steady({ params: { b: 2, a: 3 } }), steady({ params: { b: 2, a: 1 } }));
    const { verdict, cells } = compareRuns(current, baseline);
    expect(verdict).toBe('same');
    expect(cells).toMatchObject([{ baselineId: 'y', identical: true }, { baselineId: 'x' }]);
  });

  test('pair across engine settings, which are what is under test', () => {
    const changed = steady({ settings: { ...steady().settings, engine: { timeout: 100 } } });
    const { unpaired, underTest } = compareRuns(runOf(changed), runOf(steady()));
    expect([unpaired, underTest]).toEqual([[], ['engine.timeout: 200ms → 100ms']]);
  });

  test('under other conditions give no verdict', () => {
    const players = [{ network: 'rtt 20ms', device: 'desktop', script: 'duel' }];
    const other = steady({ conditions: { ...steady().conditions, fingerprint: 'g', players } });
    const expected = ['inconclusive', expect.stringContaining('players.0.network: rtt 80ms → rtt 20ms')];
    expect(reasons(compareRuns(runOf(other), runOf(steady())))).toEqual(expected);
    const inBrowser = compareRuns(runOf(steady({ runner: 'browser' })), runOf(steady()));
    expect(reasons(inBrowser)).toContain('It ran on browser, but the baseline ran on sim.');
  });

  test('that either run lacks give no verdict', () => {
    const [one, two] = [runOf(steady()), runOf(steady(), steady({ params: { a: 1 } }))];
    expect(reasons(compareRuns(one, two))).toEqual(['inconclusive', 'It is missing from this run.']);
    expect(reasons(compareRuns(two, one))).toEqual(['inconclusive', 'It is missing from the baseline.']);
    const cutShort = { ...one, plannedCells: 2 };
    expect(compareRuns(cutShort, cutShort).verdict).toBe('inconclusive');
    expect(compareRuns(runOf(), runOf()).verdict).toBe('inconclusive');
  });

  test('that are invalid give no verdict, and a desync is worse', () => {
    const invalid = runOf(steady({ status: 'invalid', reasons: ['late timers'] }));
    expect(compareRuns(invalid, invalid).verdict).toBe('inconclusive');
    expect(compareRuns(runOf(steady()), invalid).verdict).toBe('inconclusive');
    expect(compareRuns(runOf(steady({ status: 'desync' })), runOf(steady())).verdict).toBe('worse');
  });
});

test('the gate says that the code changed, and can leave a metric out', () => {
  const [before, after] = [10, 20].map((cost, index) => ({
    ...runOf(cellOf({ 'frameTime.mean': [cost, cost], cancelRate: [0, 0] })),
    code: `${index}`,
  }));
  expect(compareRuns(after, before)).toMatchObject({ verdict: 'worse', underTest: ["the game's code: 0 → 1"] });
  const ignoring = (...ignore) => compareRuns(after, before, { ignore });
  expect(ignoring('frameTime')).toMatchObject({ verdict: 'same', summary: expect.stringContaining('Left out') });
  expect(() => ignoring('cpuMsPerSecnd')).toThrow('Did you mean cpuMsPerSecond');
});
