import { mean, sum } from 'd3-array';
import { type DirectionAchieved, type LinkAchieved, SIDES } from '../../netem/index.ts';
import type { DirectionResult, PlayerResult } from '../../reports/index.ts';
import { lossMiss } from './link-checks.ts';
import { divided, rounded } from './tally.ts';

const COUNTS = ['sent', 'lost', 'overflow', 'expectedLost', 'expectedLostVariance', 'certainlyLost'] as const;
type Counts = Record<(typeof COUNTS)[number], number>;

function totals(repeats: readonly DirectionAchieved[]): Counts {
  return Object.fromEntries(COUNTS.map((name) => [name, sum(repeats, (repeat) => repeat[name])])) as Counts;
}

function directionResult(repeats: readonly DirectionAchieved[]): DirectionResult {
  const { sent, lost, expectedLost, overflow } = totals(repeats);
  const meanDelay = (name: keyof NonNullable<DirectionAchieved['delay']>): number | null =>
    rounded(mean(repeats, ({ delay }) => delay?.[name]) ?? null);
  return {
    sent,
    loss: divided([lost, sent]),
    expectedLoss: divided([expectedLost, sent]),
    overflow: divided([overflow, sent]),
    delayP50: meanDelay('achievedP50'),
    expectedDelayP50: meanDelay('expectedP50'),
    delayMean: meanDelay('achievedMean'),
  };
}

/** One player's link over a cell's repeats. */
export function linkResult(repeats: readonly LinkAchieved[]): PlayerResult['link'] {
  if (repeats.length === 0) return null;
  const [up, down] = SIDES.map((side) => directionResult(repeats.map((link) => link[side])));
  return { backEnd: repeats[0].backEnd, up, down };
}

/** A loss that is a little off in every match shows only in their sum. */
export function pooledLossMisses(repeats: readonly LinkAchieved[], player: number): string[] {
  return SIDES.flatMap((side) => {
    const miss = lossMiss(totals(repeats.map((link) => link[side])), side);
    return miss ? [`player ${player}, over all matches: ${miss}`] : [];
  });
}
