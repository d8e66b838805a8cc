import { describe, expect, it } from 'vitest';
import { noise } from '../../../compare/runs.fixture.ts';
import { inBothOrders, judgeRounds } from './judge-rounds.ts';

/** Rounds in which the second bundle loses 7%, and the machine's speed differs between the halves. */
function roundsOf(count, slowdown, { scatter = 0.01, hash = 1 } = {}) {
  const costs = (step, share) => ({ step, copy: 0.1, hash: 0.02 * share, view: 1 });
  return noise(1)(count, 1, scatter).map((luck) =>
    inBothOrders(
      { base: costs(3, 1), current: costs(3 * 1.07 * slowdown * luck, hash) },
      { base: costs(8 * 1.07, 1), current: costs(8 * slowdown * luck, hash) },
    ),
  );
}

describe('rounds of two revisions', () => {
  it.each([
    [1, 'same'],
    [1.1, 'worse'],
    [0.9, 'better'],
  ])('read a step of %f times the cost as such, whichever is loaded first', (slowdown, verdict) => {
    const [step] = judgeRounds(roundsOf(8, slowdown), 0.05, 1);
    expect(step.verdict).toBe(verdict);
    expect(Math.abs(1 + step.relative - slowdown)).toBeLessThan(0.01);
  });

  it('say what each change is a share of, and give costs that differ the same way', () => {
    const changes = judgeRounds(roundsOf(8, 1, { hash: 2, scatter: 0.2 }), 0.05, 1);
    expect(changes.map(({ shareOf }) => shareOf)).toEqual(['step', 'step', 'step', 'step']);
    for (const { base, current, relative } of changes)
      expect((current - base) / changes[0].base).toBeCloseTo(relative, 6);
  });

  it('give no verdict while they scatter too much to rule out a rise', () => {
    expect(judgeRounds(roundsOf(5, 1, { scatter: 0.2 }), 0.05, 1)[0].verdict).toBe('inconclusive');
  });

  it('let a negligible phase double, but not grow to matter', () => {
    const hashing = (hash) => judgeRounds(roundsOf(8, 1, { hash }), 0.05, 1)[2].verdict;
    expect([2, 50].map(hashing)).toEqual(['same', 'worse']);
  });
});
