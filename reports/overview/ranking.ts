import { sum } from 'd3-array';
import { STANDINGS } from '../verdicts/cell-verdict.ts';
import { DEFAULT_PLAYABLE } from '../verdicts/playable.ts';
import { figureIn, figureOf, type Row } from './row.ts';

/** A rollback this deep weighs as much as reaching one default limit. */
const DEEP_ROLLBACK = 30;

/** What counts as one whole limit for a stage of a load, in which nobody plays. */
const LOAD_LIMITS: readonly { readonly metric: string; readonly limit: number }[] = [
  { metric: 'relay.timeoutRate', limit: 0.001 },
  { metric: 'forwardLatency.p99', limit: 20 },
  { metric: 'relay.cpu', limit: 1 },
];

/** How hard a cell's conditions were on its worst player, or on the relay, in multiples of the default limits. */
function strain(row: Row): number {
  if (row.hasPopulation) return -(figureIn(row, 'playableRate') ?? 1);
  const limits: typeof LOAD_LIMITS = row.runner === 'load' ? LOAD_LIMITS : DEFAULT_PLAYABLE;
  const reached = sum(limits, ({ metric, limit }) => (figureOf(row, metric, 'worst') ?? 0) / limit);
  return reached + (figureIn(row, 'rollbackDepth.p99') ?? 0) / DEEP_ROLLBACK;
}

/** A regression ranks just after a desync. */
function tier(row: Row): number {
  return Math.min(STANDINGS.indexOf(row.standing), row.change === 'worse' ? 0.5 : Infinity);
}

/** The rows' indexes, worst cell first. */
export function worstFirst(rows: readonly Row[]): number[] {
  const strains = rows.map(strain);
  return [...rows.keys()].sort((a, b) => tier(rows[a]) - tier(rows[b]) || strains[b] - strains[a]);
}
