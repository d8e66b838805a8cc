import { expect, test } from 'vitest';
import { createRandom, fixed } from './index.ts';

const draws = (count, draw) => Array.from({ length: count }, (_, index) => draw(index));

/** Within five standard deviations of what equally likely values give. */
function expectUniform(values, choices) {
  const counts = new Array(choices).fill(0);
  for (const value of values) counts[value]++;
  const expected = values.length / choices;
  const chiSquare = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  expect(counts).toHaveLength(choices);
  expect(chiSquare).toBeLessThan(choices - 1 + 5 * Math.sqrt(2 * (choices - 1)));
}

test('a seed gives the same stream in every release, since replays depend on it', () => {
  const random = createRandom(1);
  expect([random.int(2 ** 32), random.int(6), random.fraction(), random.between(-5, 5)]).toMatchInlineSnapshot(`
    [
      3860268389,
      3,
      0.044830322265625,
      -1.74871826171875,
    ]
  `);
});

test('seeding again restarts the stream, and all bits of a seed count', () => {
  const random = createRandom(7);
  const first = [7, 7, 7 + 2 ** 32, -7, 0].map((seed) => {
    random.seed(seed);
    return random.int(2 ** 32);
  });
  expect(first[0]).toBe(first[1]);
  expect(new Set(first).size).toBe(4);
});

test('neighbouring seeds give unrelated first draws', () => {
  const pairs = draws(20_000, (n) => createRandom(2 * n).int(16) * 16 + createRandom(2 * n + 1).int(16));
  expectUniform(pairs, 256);
});

test('int favours no value, even where a remainder would', () => {
  const random = createRandom(3);
  const draw = (below, bins) => draws(30_000, () => Math.floor((random.int(below) / below) * bins));
  expectUniform(draw(8, 8), 8);
  expectUniform(draw(3 * 2 ** 30, 3), 3);
  expect(random.int(1)).toBe(0);
});

test('fraction and between give fixed numbers, up to but not including the end', () => {
  const random = createRandom(4);
  const fractions = draws(10_000, () => random.fraction());
  const tenths = fractions.map((value) => Math.floor(value * 10));
  expectUniform(tenths, 10);
  const steps = draws(10_000, () => (random.between(-1, -1 + 5 * fixed.EPSILON) + 1) / fixed.EPSILON);
  expectUniform(steps, 5);
  const wide = draws(1000, () => random.between(-fixed.MAX, fixed.MAX));
  expect([...fractions, ...wide].filter((value) => value !== fixed.of(value))).toEqual([]);
  expect(random.between(2, 2)).toBe(2);
});

test('bad arguments throw', () => {
  const random = createRandom(5);
  for (const below of [0, -1, 1.5, Number.NaN, 2 ** 32 + 1]) expect(() => random.int(below)).toThrow(RangeError);
  expect(() => random.between(2, 1)).toThrow('smaller number first, not 2 and 1');
  expect(() => createRandom(0.5)).toThrow('a seed is a whole number');
});
