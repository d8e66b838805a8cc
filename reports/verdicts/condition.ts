import type { Condition, Metrics } from '../results/index.ts';

const OPERATORS: Record<Condition['operator'], (value: number, limit: number) => boolean> = {
  '<': (value, limit) => value < limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '>=': (value, limit) => value >= limit,
  '==': (value, limit) => value === limit,
  '!=': (value, limit) => value !== limit,
};

export function holds({ operator, limit }: Pick<Condition, 'operator' | 'limit'>, value: number): boolean {
  return OPERATORS[operator](value, limit);
}

/**
 * A player's figure, or why there is none. `noOccasion`: nothing happened that it measures, such as a rollback.
 * `neverShown`: there were commands to time, and none reached the screen.
 */
export type Reading = number | 'noOccasion' | 'neverShown' | 'unmeasured';

const SHARES_OF_COMMANDS = ['cancelRate', 'deferRate', 'lostRate'];

function commandsSentOn(metrics: Metrics): number {
  const stopped = ['cancelled', 'dropped', 'unresolved'].map((outcome) => metrics[`commands.${outcome}`] ?? 0);
  return stopped.reduce((left, count) => left - count, metrics['commands.issued'] ?? 0);
}

/** `players` holds the figures of everyone in the match or the cell: what one should have seen depends on the others. */
export function readingOf(metric: string, players: readonly Metrics[], player: number): Reading {
  const own = players[player];
  const value = own[metric] ?? null;
  if (value !== null) return value;
  if (SHARES_OF_COMMANDS.includes(metric)) return own['commands.onTime'] == null ? 'unmeasured' : 'noOccasion';
  if (metric === 'unshownRate') return own['deliveryLatency.count'] == null ? 'unmeasured' : 'noOccasion';
  const distribution = metric.replace(/\.\w+$/, '');
  if (own[`${distribution}.count`] !== 0) return 'unmeasured';
  const wasDue =
    distribution === 'inputLatency'
      ? (own['commands.issued'] ?? 0) > 0
      : distribution === 'deliveryLatency' && players.some((other, at) => at !== player && commandsSentOn(other) > 0);
  return wasDue ? 'neverShown' : 'noOccasion';
}
