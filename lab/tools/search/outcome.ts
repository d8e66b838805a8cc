import type { Cell, Judgement } from '../../../reports/index.ts';
import { judgeThresholds } from '../../measure/thresholds.ts';
import type { Threshold } from '../../plan/experiment/threshold.ts';

export function outcomeOf(thresholds: readonly Threshold[], cell: Cell): Judgement {
  const missed = judgeThresholds(thresholds, [cell]).flatMap(({ expect, metric, misses }) =>
    misses.map(({ value }) => ({ expect, metric, value })),
  );
  const lacksData = missed.length > 0 || cell.status !== 'ok';
  const judged = missed.some(({ value }) => value !== null) ? 'fails' : lacksData ? 'noData' : 'passes';
  return { outcome: cell.status === 'desync' ? 'desync' : judged, missed, reasons: cell.reasons };
}
