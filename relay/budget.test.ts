import { expect, it } from 'vitest';
import { Budget } from './budget.ts';

const covered = (budget, now, count) => Array.from({ length: count }, () => budget.spend(now)).filter(Boolean).length;

it('covers a burst, and after it the rate', () => {
  const budget = new Budget(10, 2);
  expect(covered(budget, 60_000, 100)).toBe(20);
  expect(covered(budget, 61_000, 100)).toBe(10);
});

it('is exhausted only by a sender who goes on overdrawing, and recovers when the debt is paid', () => {
  const budget = new Budget(10, 2, 3);
  covered(budget, 0, 49);
  expect(budget.isExhausted).toBe(false);
  covered(budget, 0, 1000);
  expect(budget.isExhausted).toBe(true);
  expect(covered(budget, 2000, 1)).toBe(0);
  expect(covered(budget, 3500, 10)).toBe(4);
});
