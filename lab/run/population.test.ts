import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareRuns } from '../compare/compare-runs.ts';
import { shareInterval } from '../measure/intervals.ts';
import { folderWith } from '../plan/experiment/experiment.fixture.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { mergeShards } from './merge.ts';
import { COUNTER, ran } from './run.fixture.ts';

const population = [
  { name: 'home', share: '85%', network: { rtt: '20ms' } },
  { name: 'hopeless', share: '15%', network: { rtt: '700ms' } },
];
const DRAWN = { ...COUNTER, transport: 'udp', population, playable: ['cancelRate < 1%'] };
const isAtHome = (segments) => segments[0] === 'home';

test.each([2, 4])('a match of %i is playable exactly if nobody drew the hopeless link', async (players) => {
  const { cells, exitCode } = await ran({ ...DRAWN, players, repeats: 40, thresholds: ['playableRate > 90%'] });
  const [{ matches, metrics, intervals, population: result, players: entries }] = cells;
  const good = matches.filter(({ drawn }) => drawn.every(isAtHome)).length;
  expect(matches.map((match) => match.metrics.playableRate)).toEqual(
    matches.map(({ drawn }) => +drawn.every(isAtHome)),
  );
  expect(metrics.playableRate).toBe(good / 40);
  expect(intervals.playableRate).toEqual(shareInterval(good, 40));
  expect(entries[1].metrics.playableRate).toBe(matches.filter(({ drawn }) => isAtHome(drawn[1])).length / 40);
  expect(result).toMatchObject({
    unplayable: 40 - good,
    segments: [
      { name: 'home', playersServed: { value: 1 } },
      { name: 'hopeless', playableRate: { value: 0, of: 40 - good }, playableRateWithout: { value: 1 } },
    ],
    culprits: [{ by: 'segment', name: 'hopeless', matches: 40 - good }],
    misses: expect.arrayContaining([{ expect: 'cancelRate < 1%', metric: 'cancelRate', matches: 40 - good }]),
  });
  for (const { match, players: seats } of result.worst) {
    expect(seats.map(({ misses }) => misses.length === 0)).toEqual(matches[match].drawn.map(isAtHome));
  }
  expect(result.worst).toHaveLength(5);
  expect(exitCode).toBe(1);
});

// The test above lets the draws stand for the matches here, which would otherwise be 80,000.
test.each([
  [2, 0.7225],
  [4, 0.522],
])('over 200 seeds, the interval for matches of %i holds the true share in nine of ten', async (players, truth) => {
  const experiment = await loadExperiment({ population, players }, { baseDir: folderWith() });
  const counts = [];
  for (let seed = 1; seed <= 200; seed++) {
    const { drawn } = (await experiment.cell(0, { keys: ['seed'], value: seed })).asked();
    const draws = Array.from({ length: 200 }, (_, repeat) => drawn.draw(repeat));
    counts.push(draws.filter((match) => match.every(({ segments }) => segments[0].name === 'home')).length);
  }
  const holding = counts.map((good) => shareInterval(good, 200)).filter(([low, high]) => low <= truth && truth <= high);
  expect(holding.length).toBeGreaterThanOrEqual(180);
  expect(Math.abs(counts.reduce((sum, good) => sum + good) / 40_000 - truth)).toBeLessThan(0.0075);
});

test('blames no segment for the company that it keeps', async () => {
  const shares = { network: { cable: '70%', edge: '30%' }, device: { desktop: '100%' } };
  const { cells } = await ran({ ...DRAWN, population: shares, repeats: 40 });
  expect(cells[0].population.culprits.map(({ name }) => name)).toEqual(['edge']);
});

test('the gate catches a setting that loses playable matches among the same people', async () => {
  const withTimeout = (timeout) => ran({ ...DRAWN, repeats: 40, engine: { timeout } });
  const [before, after] = [await withTimeout('450ms'), await withTimeout('200ms')];
  expect(before.cells[0].metrics.playableRate).toBe(1);
  const { verdict, cells } = compareRuns(after, before);
  expect(verdict).toBe('worse');
  expect(cells[0].changes).toContainEqual(expect.objectContaining({ metric: 'playableRate', verdict: 'worse' }));
});

test('shards merge into the cells of the whole run', async () => {
  const settings = { ...DRAWN, repeats: 6, matrix: { 'engine.timeout': ['200ms', '450ms'] } };
  const shards = [await ran(settings, { shard: '1/2' }), await ran(settings, { shard: '2/2' })];
  const { stored } = await mergeShards(
    shards.map(({ dir }) => dir),
    join(folderWith(), 'merged'),
  );
  expect(stored.results().cells).toEqual((await ran(settings)).cells);
});
