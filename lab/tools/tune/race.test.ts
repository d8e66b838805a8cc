import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { Random } from '../../../netem/model/random.ts';
import { Grid } from './grid.ts';
import { allowance, race } from './race.ts';
import { finalists, tradeOff } from './standings.ts';

const MATCHES = 400;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** A match is playable if its people need no more than the settings give, which is the share that `truth` names. */
async function search({ lengths, truth, cost = () => 0, most = Infinity }, seed, matchesLeft) {
  const grid = new Grid(lengths);
  const goal = {
    direction: 'maximize',
    against: 'lower',
    constraints: [(value) => value <= most],
    matches: MATCHES,
    negligible: 0.005,
  };
  const random = new Random(seed);
  const needs = range(MATCHES).map(() => random.next());
  const pauses = new Map();
  let played = 0;
  const candidateOf = ({ point, matches }) => {
    const own = pauses.get(point.join()) ?? [];
    played += matches - (own.at(-1) ?? 0);
    pauses.set(point.join(), [...own, matches]);
    const seriesOf = (byMatch) => ({
      byMatch,
      pooled: new Map([...own, matches].map((count) => [count, mean(byMatch.slice(0, count))])),
    });
    const against = seriesOf(range(matches).map(() => cost(point)));
    const objective = seriesOf(needs.slice(0, matches).map((need) => +(need < truth(point))));
    return { point, matches, objective, against, constraints: [against] };
  };
  const left = () => (matchesLeft ?? allowance(grid, goal)) - played;
  const { standings, settled } = await race(grid, goal, { left, play: async (entries) => entries.map(candidateOf) });
  return { standings, settled, played, size: grid.size, winner: finalists(standings)[0]?.point };
}

const PROBLEMS = {
  'a hill': { lengths: [11, 9], truth: ([x, y]) => 0.95 - 0.012 * (x - 7) ** 2 - 0.02 * (y - 3) ** 2 },
  'a slope that a slanting threshold cuts': {
    lengths: [13, 9],
    truth: ([x, y]) => 0.3 + 0.03 * x + 0.045 * y,
    cost: ([x, y]) => x + 2 * y,
    most: 15,
  },
  'steps in three settings': {
    lengths: [7, 7, 5],
    truth: ([x, y, z]) => 0.5 + (x >= 4 ? 0.2 : 0) + (y >= 2 && y <= 4 ? 0.15 : 0) + (z === 2 ? 0.1 : 0),
  },
};

test.each(Object.entries(PROBLEMS))('finds the top of %s with a quarter of the matches', async (_, problem) => {
  const { lengths, truth, cost = () => 0, most = Infinity } = problem;
  const best = Math.max(
    ...new Grid(lengths)
      .lattice(20)
      .filter((point) => cost(point) <= most)
      .map(truth),
  );
  const tries = await Promise.all(range(1, 11).map((seed) => search(problem, seed)));
  const isNear = ({ winner }) => cost(winner) <= most && truth(winner) >= best - 0.02;
  expect(tries.filter(isNear).length).toBeGreaterThanOrEqual(9);
  for (const { played, size } of tries) expect(played + 2 * MATCHES).toBeLessThanOrEqual((size * MATCHES) / 4);
});

test('looks ever closer until it finds the few settings that meet the thresholds', async () => {
  const problem = { lengths: [17], truth: () => 0.5, cost: ([x]) => Math.abs(x - 11), most: 0 };
  expect((await search(problem, 1)).winner).toEqual([11]);
  expect((await search({ ...problem, most: -1 }, 1)).winner).toBeUndefined();
});

test('says so if the matches run out first', async () => {
  expect(await search(PROBLEMS['a hill'], 1, 150)).toMatchObject({ settled: false });
  expect(await search(PROBLEMS['a hill'], 1)).toMatchObject({ settled: true });
});

test('the trade-off leaves out settings that cost more and give no more', async () => {
  const problem = { lengths: [5], truth: ([x]) => [0.1, 0.6, 0.3, 1, 1][x], cost: ([x]) => x, most: 1 };
  const { standings } = await search(problem, 1);
  expect(tradeOff(standings).map(({ candidate }) => candidate.point[0])).toEqual([3, 1, 0]);
});

test('of settings that give the same, the cheapest wins', async () => {
  const problem = { lengths: [9], truth: ([x]) => (x <= 5 ? 0.9 : 0.4), cost: ([x]) => 10 - x };
  expect((await search(problem, 1)).winner).toEqual([5]);
});
