import type { ChangeVerdict, Comparison, Results } from '../../../reports/index.ts';
import { type CompareOptions, compareRuns } from '../../compare/compare-runs.ts';
import { ExitCode, worstExitCode } from '../../exit.ts';
import { exitCodeOf, judgeThresholds } from '../../measure/verdict.ts';
import { asInput } from '../../plan/as-input.ts';
import type { Threshold } from '../../plan/experiment/threshold.ts';
import { readResults } from '../../store/read-results.ts';

export interface GateOptions extends CompareOptions {
  /** A run's folder, a copy of its `results.json`, or the results themselves. */
  readonly baseline?: string | Results;
  /** Judged beside the run's own. */
  readonly thresholds?: readonly (string | Threshold)[];
}

export interface GateResult {
  readonly passed: boolean;
  /** As the command's: 1 for a failed threshold, a regression or a desync; 3 for no verdict. */
  readonly exitCode: ExitCode;
  /** The run, with its thresholds as they were judged now. */
  readonly results: Results;
  readonly comparison: Comparison | null;
}

export const EXIT_CODE_OF: Readonly<Record<ChangeVerdict, ExitCode>> = {
  better: ExitCode.ok,
  same: ExitCode.ok,
  worse: ExitCode.failed,
  inconclusive: ExitCode.noVerdict,
};

function resultsOf(run: string | Results): Results {
  return typeof run === 'string' ? readResults(run) : run;
}

/** One shard of several says nothing of the cells in the others. */
export function isPartial({ shard }: Results): boolean {
  return shard !== null && shard.count > 1;
}

function judged(results: Results, added: GateOptions['thresholds'] = []): Results {
  const more = added.map((threshold) => (typeof threshold === 'string' ? { expect: threshold, where: {} } : threshold));
  return { ...results, thresholds: asInput(() => judgeThresholds([...results.thresholds, ...more], results.cells)) };
}

/** Judges a run's thresholds and, given a baseline, whether anything got worse. Throws `InputError` on bad input. */
export function gate(run: string | Results, options: GateOptions = {}): GateResult {
  const results = judged(resultsOf(run), options.thresholds);
  const comparison = options.baseline === undefined ? null : compareRuns(results, resultsOf(options.baseline), options);
  const codes = [
    exitCodeOf(results),
    results.cells.length === 0 || isPartial(results) ? ExitCode.noVerdict : ExitCode.ok,
    EXIT_CODE_OF[comparison?.verdict ?? 'same'],
  ];
  const exitCode = worstExitCode(codes);
  return { passed: exitCode === ExitCode.ok, exitCode, results, comparison };
}
