import { expect, onTestFinished, test, vi } from 'vitest';
import { toPaste, tuningAnswer } from '../../../reports/index.ts';
import { COUNTER_GAME, folderWith } from '../../plan/experiment/experiment.fixture.ts';
import { COUNTER } from '../../run/run.fixture.ts';
import { exitCodeOfTunings, tune } from './tune.ts';

/** One way takes 150 ms, so the timeout and the delay must cover that between them. */
const FAR = { ...COUNTER, transport: 'udp', network: { rtt: '300ms' }, engine: { timeout: '50ms' } };
const DELAY = 'engine.inputDelay=0..12:3';

function tuned(settings, options) {
  const baseDir = folderWith({ 'counter.ts': COUNTER_GAME });
  return tune(
    { ...FAR, ...settings },
    { baseDir, workers: 1, vary: [DELAY], minimize: 'inputLatency.mean', ...options },
  );
}

test('finds the least delay that meets the thresholds, in each cell, and says what it costs', async () => {
  const tunings = await tuned({ matrix: { 'network.rtt': ['20ms', '360ms'] }, thresholds: ['cancelRate < 1%'] });
  expect(tunings.map(({ best }) => best.settings)).toEqual([{ 'engine.inputDelay': 0 }, { 'engine.inputDelay': 9 }]);
  const [near, far] = tunings;
  expect(near.gain).toEqual({ value: 0, low: 0, high: 0 });
  expect(tuningAnswer(near)[1]).toMatch(/no gain beyond chance, so keep them\.$/);
  expect(far.own).toMatchObject({ outcome: 'fails', missed: [{ metric: 'cancelRate', value: 1 }] });
  expect(far.best.value).toBeGreaterThan(130);
  expect(toPaste(far.best)).toBe('engine:\n  inputDelay: 9');
  expect(exitCodeOfTunings(tunings)).toBe(0);
});

test('tunes two settings for a population, in place of an axis, and measures the gain on the same people', async () => {
  const population = [
    { share: '70%', network: { rtt: '20ms' } },
    { share: '30%', network: { rtt: '500ms' } },
  ];
  const settings = { population, repeats: 16, playable: ['cancelRate < 1%'], matrix: { 'engine.inputDelay': [1, 2] } };
  const [{ best, own, gain, trials }, ...others] = await tuned(
    { ...settings, thresholds: ['inputLatency.p95 < 140ms'] },
    {
      vary: ['engine.timeout=100ms..200ms:100ms', 'engine.inputDelay=0..12:6'],
      maximize: 'playableRate',
      minimize: undefined,
    },
  );
  expect(others).toEqual([]);
  expect(best).toMatchObject({
    settings: { 'engine.timeout': 200, 'engine.inputDelay': 6 },
    value: 1,
    high: 1,
    matches: 16,
  });
  expect(best.low).toBeCloseTo(0.806, 2);
  expect(gain.value).toBe(1 - own.value);
  expect(gain.low).toBeGreaterThan(0);
  expect(trials.find(({ settings }) => settings['engine.inputDelay'] === 12).outcome).toBe('fails');
});

test('reports the winner by matches that the search never played', async () => {
  // With this much loss the figure of each match is chance, so other seeds must give another.
  const [{ best, trials }] = await tuned(
    { network: { rtt: '100ms', loss: '40%' } },
    { vary: ['network.jitter=1ms..6ms:1ms'], minimize: 'cancelRate' },
  );
  const searched = trials.find(({ settings }) => settings['network.jitter'] === best.settings['network.jitter']);
  expect(searched.matches).toBe(best.matches);
  expect(best.value).not.toBe(searched.value);
  expect(best.low).toBeLessThan(best.value);
});

test('has no winner, and fails, if no settings meet the thresholds', async () => {
  const tunings = await tuned({ thresholds: ['link.rtt.p50 < 10ms'] });
  expect(tunings[0]).toMatchObject({ best: null, gain: null });
  expect(tuningAnswer(tunings[0])).toEqual([
    expect.stringMatching(/^No settings/),
    expect.stringContaining('link.rtt.p50'),
  ]);
  expect(exitCodeOfTunings(tunings)).toBe(1);
});

test.each([
  ['throw', 3],
  ['random', 1],
])('has no winner in a game whose fault is %s', async (fault, exitCode) => {
  const tunings = await tuned({ gameOptions: { fault } }, { vary: ['engine.inputDelay=0..1'] });
  expect(tunings[0].best).toBeNull();
  expect(exitCodeOfTunings(tunings)).toBe(exitCode);
});

test('searches nothing once the budget is spent, and says why', async () => {
  const tunings = await tuned({}, { budget: '1ms' });
  expect(tunings[0]).toMatchObject({ best: null, trials: [], warnings: [expect.stringContaining('--budget')] });
  expect(exitCodeOfTunings(tunings)).toBe(3);
});

test('cuts the confirmation short if it is slower than the search was, and says so', async () => {
  const MS_A_MATCH = { searching: 1, confirming: 20 };
  let [now, played] = [0, 0];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const onProgress = ({ stage, matches }) => {
    now += MS_A_MATCH[stage] * (matches - played);
    played = matches;
  };
  const [{ best, own, warnings }] = await tuned({ repeats: 64 }, { budget: '1s', onProgress });
  const oneRound = 2 * 8 * MS_A_MATCH.confirming;
  expect(Math.abs(now - 1000)).toBeLessThan(oneRound);
  expect(own.matches).toBe(best.matches);
  expect(warnings).toEqual([`There was time to confirm on ${best.matches} matches, not 64. Raise --budget.`]);
});

test('refuses a setting that the population replaces, and takes it once that is left out', async () => {
  const settings = { population: { network: { wifi: '100%' } } };
  const options = { vary: ['network.rtt=20ms..40ms'], budget: '1ms' };
  await expect(tuned(settings, options)).rejects.toThrow(/network.rtt changes no match.*--set population=null/);
  expect(await tuned(settings, { ...options, set: ['population=null'] })).toHaveLength(1);
});

test.each([
  [{ vary: ['engine.timeout'] }, 'Write PATH=FROM..TO'],
  [{ vary: ['engine.timeout=100..400'] }, 'has no unit'],
  [{ vary: ['engine.timeuot=100ms..400ms'] }, 'Did you mean "timeout"?'],
  [{ vary: ['engine.inputDelay=0..100000'] }, '--vary engine.inputDelay=0..100000'],
  [{ vary: [DELAY, DELAY] }, 'is varied twice'],
  [{ vary: ['seed=1..9'] }, 'That would tune luck'],
  [{ maximize: 'playableRate' }, 'Name one figure to tune'],
  [{ minimize: 'inputLatency' }, 'such as inputLatency.p95'],
  [{ budget: '60' }, '--budget 60: 60 has no unit'],
  [{ confirm: 'browser' }, 'A browser cannot send plain UDP'],
])('refuses %j', async (options, message) => {
  await expect(tuned({}, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
