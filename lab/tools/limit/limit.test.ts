import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'shell-quote';
import { describe, expect, it } from 'vitest';
import { describeLimit } from '../../cli/limit-text.ts';
import { folderWith } from '../../plan/experiment/experiment.fixture.ts';
import { runExperiment } from '../../run/run.ts';
import { parseRange } from '../search/range.ts';
import { bisect } from './bisect.ts';
import { parsePrecision } from './precision.ts';
import { exitCodeOfLimits, findLimits } from './search.ts';

const STEP = 1000 / 60;
const BASE = { duration: '4s', warmup: '1s', gameOptions: { entities: 2 }, thresholds: ['cancelRate < 1%'] };

function search(settings, vary, from, to, options = { seeds: 1 }) {
  const file = join(folderWith({ 'e.json': JSON.stringify({ ...BASE, ...settings }) }), 'e.json');
  return findLimits(file, { vary, from, to, ...options, workers: 2 });
}

describe('a search', () => {
  it('finds, for each cell, the round trip at which the law says shots are cancelled', async () => {
    const matrix = { 'engine.timeout': ['100ms', '200ms'], 'engine.inputDelay': [0, 3] };
    const limits = await search({ matrix }, 'network.rtt', '20ms', '1s');
    const laws = [100, 200].flatMap((timeout) => [0, 3].map((inputDelay) => 2 * (timeout + inputDelay * STEP)));
    expect(limits.map(({ outcome }) => outcome)).toEqual(laws.map(() => 'flips'));
    for (const [cell, { passes, fails }] of limits.entries()) {
      expect(fails - passes).toBe(2);
      expect(Math.abs(fails - laws[cell])).toBeLessThanOrEqual(2 * STEP);
    }
    expect(exitCodeOfLimits(limits)).toBe(0);
  });

  it('finds the shortest timeout, and what it costs the other player', async () => {
    const [limit] = await search({ players: [{}, { network: { rtt: '400ms' } }] }, 'engine.timeout', '500ms', '20ms');
    expect(limit.passes).toBeGreaterThan(limit.fails);
    expect(Math.abs(limit.passes - 200)).toBeLessThanOrEqual(STEP);
    const text = describeLimit(limit, 100);
    expect(text).toContain(`hold down to engine.timeout = ${limit.passes}ms`);
    const [, before, after] = /Player 0: Rollback depth, p99 +(\d+) steps +(\d+) steps/.exec(text);
    expect(after - before).toBeGreaterThan(8);
  });

  it('takes the place of an axis, and prints a command that meets the failure again', async () => {
    const thresholds = ['cancelRate < 1%', { where: { 'network.rtt': '20ms' }, expect: 'rollbackDepth.max < 3' }];
    const [limit, ...others] = await search(
      { matrix: { 'network.rtt': ['20ms', '80ms'] }, thresholds },
      'network.rtt',
      '20ms',
      '1s',
    );
    expect([others, limit.passes > 300]).toEqual([[], true]);
    const failing = limit.trials.find(({ value }) => value === limit.fails);
    const words = parse(failing.reproduce);
    const set = words.filter((_, index) => words[index - 1] === '--set');
    const { stored } = await runExperiment(words[2], { set, cell: words.at(-1), out: folderWith() });
    expect(stored.header().thresholds).toMatchObject([{ misses: [{ value: failing.missed[0].value }] }]);
  });

  it('gives a limit that chance decides as a range, which holds what other seeds give', async () => {
    // With the duel's 16 shots, a match may lose none even at 60% loss.
    const settings = { duration: '2s', script: [{ command: 'shoot', every: '50ms' }], network: { rtt: '300ms' } };
    const [limit] = await search(settings, 'network.loss', '0%', '60%', { precision: '1%' });
    const others = await search({ ...settings, matrix: { seed: [2, 3] } }, 'network.loss', '0%', '60%', {
      precision: '1%',
      seeds: 1,
    });
    // A seed that passes throughout has its limit at the top of the range, or beyond.
    expect(others.filter(({ outcome }) => outcome !== 'flips' && outcome !== 'alwaysPasses')).toEqual([]);
    const flips = others.map(({ passes }) => passes);
    expect(flips.some((flip) => Math.abs(flip - limit.passes) > 0.02)).toBe(true);
    expect(flips.filter((flip) => flip < limit.range.low || flip > limit.range.high)).toEqual([]);
    expect(describeLimit(limit, 100)).toMatch(/The limit lies between network.loss = [\d.]+% and [\d.]+%.* 10 seeds/);
  });

  it('gives a narrow range, from fewer seeds, where chance has no say', async () => {
    const [{ range }] = await search(
      { duration: '1s', thresholds: ['inputDelay.max < 5'] },
      'engine.inputDelay',
      '0',
      '20',
      {},
    );
    expect([range.high - range.low, range.flips.length]).toEqual([1, 4]);
  });

  it('keeps to whole numbers where a setting takes no others', async () => {
    const [limit] = await search({ network: { rtt: '600ms' } }, 'engine.inputDelay', '0', '20');
    expect(limit.passes - limit.fails).toBe(1);
  });

  it('says when there is no flip, or no data', async () => {
    const limits = await search(
      { matrix: { 'engine.timeout': ['1s', '10ms'], script: ['duel', 'idle'] } },
      'network.rtt',
      '200ms',
      '300ms',
    );
    expect(limits.slice(0, 3)).toMatchObject([
      { outcome: 'alwaysPasses', passes: 300, fails: null },
      { outcome: 'noData', passes: null, fails: null },
      { outcome: 'alwaysFails', passes: null },
    ]);
    expect(describeLimit(limits[0], 100)).toContain('No flip in the range');
    expect(limits.slice(0, 3).map((limit) => exitCodeOfLimits([limit]))).toEqual([0, 3, 1]);
  });

  it.each([
    [{}, 'network.rtt', '20', '100', /--vary network.rtt .*no unit/],
    [{}, 'network.rtt', '20ms', '5%', /Write both as durations/],
    [{}, 'network.rtt', '1s', '1000ms', /range is empty/],
    [{}, 'network.rt', '0', '1s', /Did you mean "rtt"/],
    [{}, 'engine.timeout', '0', '5min', /from 0 to 60000/],
    [{ population: { network: { wifi: '100%' } } }, 'network.rtt', '20ms', '1s', /network.rtt changes no match/],
    [{ thresholds: [] }, 'network.rtt', '0', '1s', /nothing can flip/],
  ])('refuses a bad question before it plays: %j %s %s %s', async (settings, vary, from, to, message) => {
    await expect(search(settings, vary, from, to)).rejects.toThrow(message);
  });
});

it('brackets any flip within the precision, in a dozen trials', async () => {
  const cases = [fc.integer({ min: 1, max: 10_000 }), fc.double({ min: 0.001, max: 0.999, noNaN: true }), fc.boolean()];
  const property = fc.asyncProperty(...cases, async (span, place, rising) => {
    const range = parseRange('7ms', `${7 + span}ms`, '--vary');
    const [flip, precision] = [7 + span * place, parsePrecision(range, undefined)];
    let trials = 0;
    const passes = (value) => value < flip === rising;
    const found = await bisect(range, precision, async (value) => (++trials && passes(value) ? 'passes' : 'fails'));
    expect([passes(found.passes), passes(found.fails)]).toEqual([true, false]);
    expect(Math.abs(found.passes - found.fails)).toBeLessThanOrEqual(precision + 1e-9);
    expect(trials).toBeLessThanOrEqual(12);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
