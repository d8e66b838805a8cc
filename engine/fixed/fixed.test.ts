import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixed, vec } from './index.ts';

const runs = { seed: 1, numRuns: 5000 };
const ONE = 65536n;
const LIMIT = 1n << 47n;
const toNumber = (raw) => Number(raw) / 65536;
const abs = (n) => (n < 0n ? -n : n);

/** A count of 2⁻¹⁶, with every magnitude as likely as any other. */
const raw = fc.noBias(fc.tuple(fc.bigInt(-LIMIT, LIMIT), fc.bigInt(0n, 47n))).map(([bits, shift]) => bits >> shift);

function nearestEven(numerator, denominator) {
  const [n, d] = [abs(numerator), abs(denominator)];
  const twiceRest = 2n * (n % d);
  const rounded = n / d + (twiceRest > d || (twiceRest === d && (n / d) % 2n === 1n) ? 1n : 0n);
  return numerator < 0n === denominator < 0n ? rounded : -rounded;
}

function expectExact(operation, expected) {
  if (abs(expected) > LIMIT) expect(operation).toThrow(RangeError);
  else expect(operation()).toBe(toNumber(expected));
}

function expectNearestRoot(value) {
  const twiceRoot = 2n * BigInt(fixed.sqrt(toNumber(value)) * 65536);
  expect((twiceRoot + 1n) ** 2n).toBeGreaterThan(4n * value * ONE);
  if (twiceRoot > 0n) expect((twiceRoot - 1n) ** 2n).toBeLessThan(4n * value * ONE);
}

function expectClose(actual, expected) {
  expect(actual).toBe(fixed.of(actual));
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(0.55 * fixed.EPSILON);
}

describe('of', () => {
  test('rounds to the nearest multiple of 2⁻¹⁶, and a tie to the even one', () => {
    const steps = [0.4, 0.5, 0.6, 1.5, 2.5, -0.5, -1.5, -0].map((n) => fixed.of(n / 65536) * 65536);
    expect(steps).toEqual([0, 0, 1, 2, 2, 0, -2, 0]);
  });

  test('takes both ends of the range', () => {
    expect([fixed.of(2 ** 31), fixed.of(-(2 ** 31))]).toEqual([fixed.MAX, -fixed.MAX]);
  });

  test.each([Number.NaN, Number.POSITIVE_INFINITY, 2 ** 31 + 2 ** -16, -(2 ** 31) - 2 ** -16])(
    'refuses %d',
    (value) => {
      expect(() => fixed.of(value)).toThrow(RangeError);
    },
  );
});

describe('against BigInt', () => {
  test('mul is exact, or throws beyond the range', () => {
    const property = fc.property(raw, raw, (a, b) => {
      expectExact(() => fixed.mul(toNumber(a), toNumber(b)), nearestEven(a * b, ONE));
    });
    fc.assert(property, runs);
  });

  test('div is exact, or throws beyond the range', () => {
    const property = fc.property(raw, raw, (a, b) => {
      fc.pre(b !== 0n);
      expectExact(() => fixed.div(toNumber(a), toNumber(b)), nearestEven(a * ONE, b));
    });
    fc.assert(property, runs);
  });

  test('mul and div are exact for large results, which a double rounds twice', () => {
    const large = fc.noBias(fc.bigInt(-LIMIT / 4n, LIMIT / 4n));
    const property = fc.property(large, fc.noBias(fc.bigInt(ONE / 4n, 4n * ONE)), (a, b) => {
      expectExact(() => fixed.mul(toNumber(a), toNumber(-b)), nearestEven(a * -b, ONE));
      expectExact(() => fixed.div(toNumber(a), toNumber(-b)), nearestEven(a * ONE, -b));
    });
    fc.assert(property, runs);
  });

  test('sqrt is exact', () => {
    fc.assert(fc.property(raw.map(abs), expectNearestRoot), runs);
  });

  test('sqrt is exact where the root is a hair from a tie', () => {
    for (let whole = 1n; whole < 46_340n; whole += 7n) {
      for (const root of [whole * ONE, whole * ONE - 1n]) expectNearestRoot((root * (root + 1n)) / ONE);
    }
  });
});

test('division by zero and the root of a negative number throw', () => {
  for (const call of [() => fixed.div(1, 0), () => fixed.div(0, 0), () => fixed.sqrt(-1)])
    expect(call).toThrow(RangeError);
});

test('sin, cos, atan2 and hypot are within 0.55 × EPSILON over the whole range', () => {
  const property = fc.property(raw.map(toNumber), raw.map(toNumber), (a, b) => {
    expectClose(fixed.sin(a), Math.sin(a));
    expectClose(fixed.cos(a), Math.cos(a));
    expectClose(fixed.atan2(a, b), Math.atan2(a, b));
    expectClose(fixed.hypot(a / 2, b / 2), Math.hypot(a / 2, b / 2));
  });
  fc.assert(property, runs);
});

test('angles on the axes are the named constants', () => {
  const angles = [fixed.atan2(0, 0), fixed.atan2(-0, -0), fixed.atan2(-0, -1), fixed.atan2(1, 0), fixed.atan2(-1, 0)];
  expect(angles).toEqual([0, 0, fixed.PI, fixed.HALF_PI, -fixed.HALF_PI]);
  expect([fixed.sin(0), fixed.cos(0), fixed.sin(fixed.HALF_PI), fixed.cos(fixed.PI)]).toEqual([0, 1, 1, -1]);
});

test('clamp and lerp reach their ends', () => {
  expect([-1, 1.5, 9].map((value) => fixed.clamp(value, 0, 2))).toEqual([0, 1.5, 2]);
  expect([0, 0.25, 1].map((share) => fixed.lerp(2, 4, share))).toEqual([2, 2.5, 4]);
});

describe('vec', () => {
  const flat = { x: 3, y: 4 };
  const deep = { x: 2, y: 3, z: 6 };

  test.each([
    ['set', flat, [0.1, 2, 3], { x: fixed.of(0.1), y: 2 }],
    ['copy', deep, [flat], { x: 3, y: 4, z: 0 }],
    ['add', flat, [deep], { x: 5, y: 7 }],
    ['add', deep, [deep], { x: 4, y: 6, z: 12 }],
    ['sub', deep, [flat], { x: -1, y: -1, z: 6 }],
    ['scale', deep, [0.5], { x: 1, y: 1.5, z: 3 }],
    ['addScaled', deep, [deep, -0.5], { x: 1, y: 1.5, z: 3 }],
    ['lerp', deep, [flat, 0.5], { x: 2.5, y: 3.5, z: 3 }],
    ['cross', deep, [{ x: 1, y: 5, z: 7 }], { x: -9, y: -8, z: 7 }],
    ['normalise', deep, [14], { x: 4, y: 6, z: 12 }],
    ['normalise', { x: 0, y: 0 }, [], { x: 0, y: 0 }],
    ['normalise', { x: fixed.EPSILON, y: fixed.EPSILON }, [], { x: fixed.of(Math.SQRT1_2), y: fixed.of(Math.SQRT1_2) }],
    ['limit', flat, [2.5], { x: 1.5, y: 2 }],
    ['limit', flat, [6], flat],
    ['fromAngle', deep, [fixed.HALF_PI, 2], { x: 0, y: 2, z: 0 }],
    ['rotate', deep, [fixed.HALF_PI], { x: -3, y: 2, z: 6 }],
  ])('%s changes %o in place', (name, start, rest, expected) => {
    const target = { ...start };
    const operation = { ...vec }[name];
    operation(target, ...rest);
    expect(target).toEqual(expected);
  });

  test('measures flat and deep vectors', () => {
    expect([vec.length(flat), vec.length(deep), vec.dot(flat, deep), vec.dot(deep, deep)]).toEqual([5, 7, 18, 49]);
    expect(vec.distance(deep, { x: 2, y: -5 })).toBe(10);
    expect(vec.angle({ x: 0, y: 2 })).toBe(fixed.HALF_PI);
  });
});
