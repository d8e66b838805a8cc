import type { PlayerPlan, Span } from './player-plan.ts';

const WINDOW = 1000;

/** The end of the freeze that holds at this match time, or undefined. */
export function thawAt({ freezes }: PlayerPlan, at: number): number | undefined {
  for (const { from, to } of freezes) if (at >= from && at < to) return to;
  return undefined;
}

/**
 * The reporting window that starts here. Windows are laid from the end of the warm-up, and cut where the player comes
 * or goes. None follows the match.
 */
export function windowFrom({ measured, joinAt = 0, leaveAt = 0 }: PlayerPlan, from: number): Span {
  if (from >= measured.to) return { from, to: Number.POSITIVE_INFINITY };
  const next = measured.from + (Math.floor((from - measured.from) / WINDOW + 1e-9) + 1) * WINDOW;
  return { from, to: Math.min(next, measured.to, ...[joinAt, leaveAt].filter((edge) => edge > from)) };
}
