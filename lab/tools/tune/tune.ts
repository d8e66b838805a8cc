import { parseDuration, SettingError } from '../../../netem/index.ts';
import type { Tuning } from '../../../reports/index.ts';
import { ExitCode, InputError, worstExitCode } from '../../exit.ts';
import { type Experiment, type LoadOptions, loadExperiment } from '../../plan/experiment/experiment.ts';
import type { ExperimentSettings } from '../../plan/experiment/schema.ts';
import type { RunnerName } from '../../plan/match-plan.ts';
import { checkWorkers, type RunnerOptions, withRunners } from '../../run/runners.ts';
import { Scheduler } from '../../run/scheduler.ts';
import { selectCells } from '../../run/selection.ts';
import { assignmentOf, commandWith } from '../search/varied-setting.ts';
import { Budget } from './budget.ts';
import { type QuestionOptions, questionOf } from './question.ts';
import { type TunedCell, tuneCell, type Venue } from './tune-cell.ts';
import { parseVaried, TunedSettings } from './tuned-settings.ts';

export interface TuneOptions extends Omit<LoadOptions, 'varied'>, Omit<RunnerOptions, 'profile'>, QuestionOptions {
  /** Each as `PATH=FROM..TO`, or `PATH=FROM..TO:STEP`. */
  readonly vary: readonly string[];
  /** The time for all cells, such as `2min`. The default is 5 minutes. */
  readonly budget?: string;
  /** Tunes only the cell with this id. */
  readonly cell?: string;
  /** A runner on which the winner also plays, outside the budget. */
  readonly confirm?: 'browser' | 'docker';
  /** How many matches it plays there. The default is 4. */
  readonly confirmMatches?: number;
  onProgress?(progress: {
    readonly cell: string;
    readonly stage: 'searching' | 'confirming';
    readonly matches: number;
  }): void;
}

const CONFIRM_MATCHES = 4;

function budgetOf(text = '5min'): number {
  try {
    return parseDuration(text);
  } catch (error) {
    throw error instanceof SettingError ? new InputError(`--budget ${text}: ${error.message}`) : error;
  }
}

/**
 * Searches several settings at once for each cell, under the experiment's thresholds. Throws `InputError` before
 * anything is played. If the signal ends it early, it has only the cells that were finished.
 */
export async function tune(from: string | ExperimentSettings, options: TuneOptions): Promise<Tuning[]> {
  const deadline = performance.now() + budgetOf(options.budget);
  checkWorkers(options.workers);
  const [question, asked] = [questionOf(options), parseVaried(options.vary)];
  const varied = asked.map((setting) => assignmentOf(setting, setting.low));
  const experiment = await loadExperiment(from, { ...options, varied });
  const unvaried = [...experiment.displaced.axes.map((axis) => `matrix.${axis}=null`), 'thresholds=[]'];
  const asWritten = await loadExperiment(from, { ...options, set: [...(options.set ?? []), ...unvaried] });
  const cells = selectCells(experiment, options.cell, null);
  const settings: TunedSettings[] = [];
  for (const { index } of cells) settings.push(await TunedSettings.of(asked, experiment, index));

  const tuned = new Map<string, TunedCell>();
  const search = (): Promise<void> =>
    withRunners(experiment, cells, options, async (runners) => {
      for (const [name, runner] of runners) {
        for (const entry of cells.filter((cell) => cell.runner === name)) {
          const now = performance.now();
          const params = experiment.matrix.params(entry.index);
          const cell = await tuneCell({
            ...{ experiment, asWritten, entry, question, settings: settings[cells.indexOf(entry)] },
            budget: new Budget(now + (deadline - now) / (cells.length - tuned.size)),
            scheduler: new Scheduler(runner, options.signal),
            reproduce: (changes) =>
              typeof from === 'string' ? commandWith(from, experiment, options, { params }, changes) : null,
            onProgress: (stage, matches) => options.onProgress?.({ cell: entry.id, stage, matches }),
          });
          tuned.set(entry.id, cell);
        }
      }
    });
  try {
    if (options.confirm === undefined) await search();
    else {
      // The runner that confirms is opened first, so that a missing browser wastes no search.
      await withVenue(options.confirm, experiment, cells, options, async (venue) => {
        await search();
        for (const cell of tuned.values()) await cell.confirmAt(venue, options.confirmMatches ?? CONFIRM_MATCHES);
      });
    }
  } catch (error) {
    if (!options.signal?.aborted) throw error;
  }
  return cells.flatMap(({ id }) => tuned.get(id)?.tuning ?? []);
}

/** Opens another runner for these cells. Throws `InputError` if one cannot be played there. */
async function withVenue(
  name: RunnerName,
  original: Experiment,
  cells: Experiment['cells'],
  options: RunnerOptions,
  use: (venue: Venue) => Promise<void>,
): Promise<void> {
  const change = { keys: ['runner'], value: name, placeOf: () => `--confirm ${name}` };
  const experiment: Experiment = { ...original, cell: (index, ...changes) => original.cell(index, ...changes, change) };
  for (const { index } of cells) await experiment.cell(index);
  const moved = cells.map((cell) => ({ ...cell, runner: name }));
  await withRunners(experiment, moved, options, ([[, runner]]) =>
    use({ experiment, scheduler: new Scheduler(runner, options.signal) }),
  );
}

/** Finding that no settings meet the thresholds is a failure. Having no data to tell is none. */
export function exitCodeOfTunings(tunings: readonly Tuning[]): ExitCode {
  return worstExitCode(
    tunings.map(({ best, own, confirmation, trials }) => {
      const played = [own, ...trials, ...(confirmation ? [confirmation.trial] : [])];
      if (played.some(({ outcome }) => outcome === 'desync')) return ExitCode.failed;
      if (best && confirmation?.holds !== false) return ExitCode.ok;
      const deciding = best && confirmation ? [confirmation.trial] : trials;
      return deciding.some(({ value }) => value !== null) ? ExitCode.failed : ExitCode.noVerdict;
    }),
  );
}
