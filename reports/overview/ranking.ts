import { DEFAULT_LIMITS } from './playability.ts';
import { figureIn, type Row, STANDINGS } from './row.ts';

/** A rollback this deep weighs as much as reaching one default limit. */
const DEEP_ROLLBACK = 30;

/** How hard a cell's conditions were on the game, in multiples of the default limits. */
function strain(row: Row): number {
  const limits = DEFAULT_LIMITS.reduce((sum, { metric, below }) => sum + (figureIn(row, metric) ?? 0) / below, 0);
  return limits + (figureIn(row, 'rollbackDepth.p99') ?? 0) / DEEP_ROLLBACK;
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
