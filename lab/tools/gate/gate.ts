import { type ChangeVerdict, type Comparison, overviewOf, type Results, type Verdict } from '../../../reports/index.ts';
import { type CompareOptions, compareRuns } from '../../compare/compare-runs.ts';
import { EXIT_CODES, ExitCode } from '../../exit.ts';
import { judgeThresholds } from '../../measure/thresholds.ts';
import { asInput } from '../../plan/as-input.ts';
import type { Threshold } from '../../plan/experiment/threshold.ts';
import { resultsOf } from '../../store/read-results.ts';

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
  /** What the terminal and the report call it. With nothing to pass it is `measured`, and `passed` is true. */
  readonly verdict: Verdict;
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

function judged(results: Results, added: GateOptions['thresholds'] = []): Results {
  const more = added.map((threshold) => (typeof threshold === 'string' ? { expect: threshold, where: {} } : threshold));
  return { ...results, thresholds: asInput(() => judgeThresholds([...results.thresholds, ...more], results.cells)) };
}

/** Judges a run's thresholds and, given a baseline, whether anything got worse. Throws `InputError` on bad input. */
export function gate(run: string | Results, options: GateOptions = {}): GateResult {
  const results = judged(resultsOf(run), options.thresholds);
  const { baseline } = options;
  const path = typeof baseline === 'string' ? baseline : undefined;
  const comparison = baseline === undefined ? undefined : compareRuns(results, resultsOf(baseline), options, path);
  const { verdict } = overviewOf({ results, comparison, needsWhole: true });
  const exitCode = EXIT_CODES[verdict.outcome];
  return { passed: exitCode === ExitCode.ok, exitCode, verdict, results, comparison: comparison ?? null };
}
