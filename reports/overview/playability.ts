import type { Cell, ThresholdOutcome } from '../results/index.ts';
import type { Miss, Row } from './row.ts';

/** What "playable" means for a cell that none of the experiment's thresholds covers. They never fail a run. */
export const DEFAULT_LIMITS = [
  { expect: 'cancelRate < 1%', metric: 'cancelRate', below: 0.01 },
  { expect: 'chokedShare < 5%', metric: 'chokedShare', below: 0.05 },
  { expect: 'deliveryLatency.p95 < 250ms', metric: 'deliveryLatency.p95', below: 250 },
] as const;

type Judgement = Pick<Row, 'standing' | 'judgedBy' | 'misses'>;

/** A threshold's `where` gives an axis one value, or a list of them. */
function covers({ where }: ThresholdOutcome, { params }: Cell): boolean {
  return Object.entries(where).every(([axis, wanted]) =>
    [wanted, ...(Array.isArray(wanted) ? wanted : [])].some(
      (value) => JSON.stringify(value) === JSON.stringify(params[axis]),
    ),
  );
}

/** A game without `cancel` commands has no cancel rate, so only the defaults that were measured count. */
function missedDefaults(cell: Cell): Miss[] {
  const limits = DEFAULT_LIMITS.map((limit) => ({ ...limit, value: cell.metrics[limit.metric] ?? null }));
  const nothingMeasured = limits.every(({ value }) => value === null);
  return limits
    .filter(({ value, below }) => nothingMeasured || (value !== null && value >= below))
    .map(({ expect, metric, value }) => ({ expect, metric, value }));
}

/** Returns what judges each cell of a run with these thresholds. */
export function playabilityJudge(thresholds: readonly ThresholdOutcome[]): (cell: Cell) => Judgement {
  const missesByCell = new Map<string, Miss[]>();
  for (const { expect, metric, misses } of thresholds) {
    for (const { cell, value } of misses) {
      missesByCell.set(cell, [...(missesByCell.get(cell) ?? []), { expect, metric, value }]);
    }
  }
  return (cell) => {
    const covered = missesByCell.has(cell.id) || thresholds.some((threshold) => covers(threshold, cell));
    const judgedBy = covered ? 'thresholds' : 'defaults';
    const misses = covered ? (missesByCell.get(cell.id) ?? []) : missedDefaults(cell);
    const broken = misses.filter(({ value }) => value !== null);
    if (cell.status !== 'ok') return { standing: cell.status, judgedBy, misses: covered ? broken : [] };
    if (broken.length > 0) return { standing: 'unplayable', judgedBy, misses: broken };
    return { standing: misses.length > 0 ? 'unjudged' : 'playable', judgedBy, misses };
  };
}
