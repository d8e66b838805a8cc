import type { Change, Comparison } from '../results/index.ts';
import { figureNamed } from '../results/metrics.ts';
import type { Row } from './row.ts';

export interface RowChange extends Change {
  readonly row: number;
}

export interface BaselineSummary extends Pick<Comparison, 'summary' | 'tolerance' | 'confidence' | 'underTest'> {
  readonly name: string;
  /** The figures that are not the same: worse, then inconclusive, then better, and the largest of each first. */
  readonly changes: readonly RowChange[];
  /** How many more there are. */
  readonly leftOut: number;
}

const MAX_CHANGES = 500;
const CHANGE_ORDER = ['worse', 'inconclusive', 'better', 'same'];

/** A figure that the gate lets stay inconclusive, such as a far tail, says nothing until it is decided. */
export function isNotable({ verdict, required }: Change): boolean {
  return verdict !== 'same' && (required || verdict !== 'inconclusive');
}

export function byGravity(a: Change, b: Change): number {
  return (
    CHANGE_ORDER.indexOf(a.verdict) - CHANGE_ORDER.indexOf(b.verdict) || Math.abs(b.severity) - Math.abs(a.severity)
  );
}

export function baselineSummary(comparison: Comparison, rows: readonly Row[]): BaselineSummary {
  const { summary, tolerance, confidence, underTest } = comparison;
  const rowOf = new Map(rows.map(({ id }, row) => [id, row]));
  const changes = comparison.cells
    .flatMap(({ id, changes }) => changes.filter(isNotable).map((change) => ({ ...change, row: rowOf.get(id) ?? 0 })))
    .sort(byGravity);
  const leftOut = Math.max(0, changes.length - MAX_CHANGES);
  return {
    name: comparison.baselineName,
    summary,
    tolerance,
    confidence,
    underTest,
    changes: changes.slice(0, MAX_CHANGES),
    leftOut,
  };
}

/** The gravest change of each metric, so that one regression's p50, p95 and p99 do not fill a short list. */
export function worstChanges(baseline: BaselineSummary, count: number): RowChange[] {
  const gravest = new Map<string | undefined, RowChange>();
  for (const change of baseline.changes) {
    const metric = figureNamed(change.metric)?.metric;
    if (change.verdict !== 'better' && change.severity >= 0 && !gravest.has(metric)) gravest.set(metric, change);
  }
  return [...gravest.values()].slice(0, count);
}
