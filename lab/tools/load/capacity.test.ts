import { expect, it } from 'vitest';
import { withCapacity } from './capacity.ts';

const COMMAND = ['load', "it's.yaml", '--matches', '15', '--transport', 'udp', '--duration', '10s'];

/** A relay with a fixed cost of 10% of a core, which 300 matches fill. */
const linear = (matches) => Math.min(1, 0.1 + 0.003 * matches);

function judged(counts, cpuAt, { invalid = [], isRamp = true } = {}) {
  const slices = [0, 1, 2, 3, 4];
  const stages = counts.map((matches) =>
    slices.map((at) => ({ totals: { elapsed: 1000, matchTime: 1000 * matches, cpuTime: 1000 * cpuAt(matches, at) } })),
  );
  const cells = counts.map((matches) => ({
    cell: {
      status: invalid.includes(matches) ? 'invalid' : 'ok',
      warnings: [],
      metrics: { 'load.matches': matches },
      matches: slices.map(() => ({ metrics: {} })),
    },
  }));
  return withCapacity(cells, stages, { isRamp, command: COMMAND }).map(({ cell }) => cell);
}

const fitted = ({ metrics }) => metrics['relay.matchesPerCore'];
const about300 = expect.closeTo(300, -0.5);

it('fits the cost of a further match, where dividing would give 250', () => {
  const cells = judged([25, 50, 75, 100], linear);
  expect(cells.map(fitted)).toEqual(Array(4).fill(about300));
  expect(cells[3].matches.map(fitted)).toEqual(Array(5).fill(about300));
  expect(cells[3].metrics['relay.leastMatchesPerCore']).toBeCloseTo(250, -0.5);
  expect(cells.flatMap(({ warnings }) => warnings)).toEqual([]);
});

it('gives a bound and the command that would tell, when the CPU is flat', () => {
  const cells = judged([4, 8, 12, 15], () => 0.164);
  expect(cells.map(fitted)).toEqual([null, null, null, null]);
  expect(cells.flatMap(({ warnings }) => warnings)).toEqual([
    'At least 91 matches per core: too small to tell. This would: ' +
      `zerolag load "it's.yaml" --transport udp --profile ramp --matches 91 --duration 1min`,
  ]);
});

it.each([
  ['grows by just under a tenth of a core', [11, 22, 33, 44], linear, null],
  ['grows by just over it', [12, 24, 36, 48], linear, about300],
  ['falls', [25, 50, 75, 100], (matches) => 0.6 - 0.003 * matches, null],
  ['scatters a little', [25, 50, 75, 100], (matches, at) => linear(matches) + 0.01 * (at - 2), about300],
  ['scatters too much', [25, 50, 75, 100], (matches, at) => linear(matches) + 0.05 * (at - 2), null],
  ['reaches its limit, which flattens it', [100, 200, 400, 800], linear, about300],
  ['is known at one size', [100], linear, null],
])('judges a ramp whose CPU %s', (_, counts, cpuAt, expected) => {
  expect(fitted(judged(counts, cpuAt)[0])).toEqual(expected);
});

it('takes nothing from a stage in which the generator was the limit', () => {
  const cells = judged([25, 50, 75, 100], (matches) => linear(Math.min(matches, 75)), { invalid: [100] });
  expect(cells.map(fitted)).toEqual([about300, about300, about300, undefined]);
});

it('gives no bound from a relay that was at its limit throughout', () => {
  const [{ metrics, warnings }] = judged([400, 800], linear);
  expect([metrics['relay.matchesPerCore'], metrics['relay.leastMatchesPerCore'], warnings]).toEqual([null, null, []]);
});

it('does not fit a spike, whose cost is that of joining', () => {
  const cells = judged([20, 100, 20], linear, { isRamp: false });
  expect(cells.map(fitted)).toEqual([null, null, null]);
  expect(cells[2].warnings).toEqual([expect.stringMatching(/^At least 2(49|50) .*only a ramp can tell/)]);
});
