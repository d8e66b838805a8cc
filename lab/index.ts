// The lab's commands as functions. They print nothing, and throw `InputError` where a command exits 2.
import type { Results, Verdict } from '../reports/index.ts';
import { ExitCode } from './exit.ts';
import type { ExperimentSettings } from './plan/experiment/schema.ts';
import { type ReportOptions as DrawingOptions, type ReportFormat, renderReport } from './run/report/index.ts';
import { type RunOptions, runExperiment } from './run/run.ts';

export type { Cell, Comparison, Drift, Results, Trend, Tuning, Verdict } from '../reports/index.ts';
export { InputError } from './exit.ts';
export type { ScriptedPlayer } from './runners/live/players/scripted/scripted-page.ts';
export { type GateOptions, type GateResult, gate } from './tools/gate/index.ts';
export { trend } from './tools/trend/trend.ts';
export { type TuneOptions, tune } from './tools/tune/tune.ts';
export type { ExperimentSettings, RunOptions };

export interface RunResult {
  /** Every cell ran and is valid, and every threshold holds. */
  readonly passed: boolean;
  /** As the command's: 1 for a failed threshold or a desync; 3 for no verdict. */
  readonly exitCode: ExitCode;
  /** What the terminal and the report call the run. Without a threshold it is `measured`, and `passed` is true. */
  readonly verdict: Verdict;
  /** The run's folder. */
  readonly dir: string;
  /** What `results.json` holds. It is read when first used. */
  readonly results: Results;
}

/** Runs an experiment, given as a file's path or as an object with the same settings, and stores it with its report. */
export async function run(experiment: string | ExperimentSettings, options: RunOptions = {}): Promise<RunResult> {
  const { stored, overview, exitCode } = await runExperiment(experiment, options);
  let results: Results | undefined;
  return {
    passed: exitCode === ExitCode.ok,
    exitCode,
    verdict: overview.verdict,
    dir: stored.dir,
    get results(): Results {
      results ??= stored.results();
      return results;
    },
  };
}

export interface ReportOptions extends DrawingOptions {
  /** `html` by default. */
  readonly format?: ReportFormat;
}

/** Draws a stored run, and returns the text. It writes no file. */
export function report(dir: string, { format = 'html', ...options }: ReportOptions = {}): Promise<string> {
  return renderReport(dir, format, options);
}
