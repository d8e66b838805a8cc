import { statSync } from 'node:fs';
import type { Change, Comparison, StoredCell } from '../../../reports/index.ts';
import { type CompareOptions, compareRuns } from '../../compare/compare-runs.ts';
import { readResults } from '../../store/read-results.ts';
import { StoredRun } from '../../store/run-folder.ts';

export interface Baseline {
  readonly comparison: Comparison;
  /** The baseline's cell that was compared with this one of the current run. */
  twinOf(id: string): { readonly stored: StoredCell; readonly changes: readonly Change[] } | null;
}

/** `path` is a run's folder, or a copy of its `results.json` alone, which has no histograms. */
export function compareWithBaseline(run: StoredRun, path: string, rules: CompareOptions): Baseline {
  const results = readResults(path);
  const comparison = compareRuns(run.results(), results, rules, path);
  const folder = statSync(path).isDirectory() ? new StoredRun(path, { results }) : null;
  const cells = new Map(results.cells.map((cell) => [cell.id, cell]));
  const pairs = new Map(comparison.cells.map((pair) => [pair.id, pair]));
  return {
    comparison,
    twinOf(id) {
      const pair = pairs.get(id);
      const cell = pair && cells.get(pair.baselineId);
      return cell ? { stored: { cell, detail: folder?.detail(cell.id) ?? null }, changes: pair.changes } : null;
    },
  };
}
