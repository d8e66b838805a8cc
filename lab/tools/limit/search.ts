import type { Cell, Metrics, Params } from '../../../reports/index.ts';
import { ExitCode, InputError } from '../../exit.ts';
import { judgeThresholds } from '../../measure/thresholds.ts';
import { type CellEntry, type Experiment, type LoadOptions, loadExperiment } from '../../plan/experiment/experiment.ts';
import { appliesTo } from '../../plan/experiment/threshold.ts';
import { checkWorkers, withRunners } from '../../run/runners.ts';
import { Scheduler } from '../../run/scheduler.ts';
import { selectCells } from '../../run/selection.ts';
import {
  assignmentOf,
  commandWith,
  takesWholeNumbers,
  type VariedSetting,
  variedSetting,
} from '../search/varied-setting.ts';
import { type Bracket, bisect, type TrialOutcome } from './bisect.ts';
import { parsePrecision } from './precision.ts';

export interface SearchOptions extends Omit<LoadOptions, 'varied'> {
  readonly vary: string;
  readonly from: string;
  readonly to: string;
  readonly precision?: string;
  readonly cell?: string;
  readonly workers?: number;
  readonly signal?: AbortSignal;
  onTrial?(id: string, trial: Trial): void;
}

/** What a setting costs each player is told by these. */
export const COST_FIGURES = [
  'rollbackDepth.p99',
  'deliveryLatency.p95',
  'inputLatency.p95',
  'cancelRate',
  'cpuMsPerSecond',
];

/** A cell played at one value. */
export interface Trial {
  readonly value: number;
  /** The value as an experiment file would have it. */
  readonly written: string | number;
  readonly outcome: TrialOutcome;
  /** The thresholds that did not hold. A null value is no data. */
  readonly missed: readonly { readonly expect: string; readonly metric: string; readonly value: number | null }[];
  /** Why the cell's status was not `ok`. */
  readonly reasons: readonly string[];
  /** `COST_FIGURES`, for each player. */
  readonly players: readonly Metrics[];
  readonly reproduce: string;
}

export interface Limit extends Bracket {
  readonly id: string;
  readonly params: Params;
  readonly vary: string;
  readonly unit: VariedSetting['unit'];
  /** From the lowest value to the highest. */
  readonly trials: readonly Trial[];
}

class Search {
  constructor(
    private readonly file: string,
    private readonly experiment: Experiment,
    private readonly setting: VariedSetting,
    private readonly options: SearchOptions,
  ) {}

  /** Refuses, before anything is played, an end of the range that some cell cannot take. */
  async check({ index, id }: CellEntry): Promise<void> {
    const { matrix, thresholds } = this.experiment;
    if (!thresholds.some((threshold) => appliesTo(threshold, matrix.params(index)))) {
      const { vary } = this.options;
      throw new InputError(
        `${this.file}: thresholds: None applies to the cell ${id} whatever its ${vary}, so nothing can flip. Add one, such as "cancelRate < 1%".`,
      );
    }
    await this.experiment.cell(index, assignmentOf(this.setting, this.setting.high));
  }

  async precision({ index }: CellEntry): Promise<number> {
    const asked = parsePrecision(this.setting, this.options.precision);
    return (await takesWholeNumbers(this.setting, this.experiment, index)) ? Math.ceil(asked) : asked;
  }

  async limitOf({ index, id }: CellEntry, precision: number, scheduler: Scheduler): Promise<Limit> {
    const trials: Trial[] = [];
    const bracket = await bisect(this.setting, precision, async (value) => {
      const planned = await this.experiment.cell(index, assignmentOf(this.setting, value));
      const trial = this.trialOf(value, (await scheduler.play(planned)).cell);
      trials.push(trial);
      this.options.onTrial?.(id, trial);
      return trial.outcome;
    });
    trials.sort((one, other) => one.value - other.value);
    return {
      id,
      params: this.experiment.matrix.params(index),
      vary: this.options.vary,
      unit: this.setting.unit,
      ...bracket,
      trials,
    };
  }

  private trialOf(value: number, cell: Cell): Trial {
    const missed = judgeThresholds(this.experiment.thresholds, [cell]).flatMap(({ expect, metric, misses }) =>
      misses.map((miss) => ({ expect, metric, value: miss.value })),
    );
    const judged = missed.some((miss) => miss.value !== null) ? 'fails' : missed.length > 0 ? 'noData' : 'passes';
    const written = this.setting.write(value);
    return {
      value,
      written,
      outcome: cell.status === 'desync' ? 'desync' : judged,
      missed,
      reasons: cell.reasons,
      players: cell.players.map(({ metrics }) =>
        Object.fromEntries(COST_FIGURES.map((name) => [name, metrics[name] ?? null])),
      ),
      reproduce: commandWith(this.file, this.experiment, this.options, cell, [`${this.setting.path}=${written}`]),
    };
  }
}

/** Finds where each cell's thresholds flip. If the signal ends it early, it has only the cells that were finished. */
export async function findLimits(file: string, options: SearchOptions): Promise<Limit[]> {
  checkWorkers(options.workers);
  const { vary, from, to } = options;
  const setting = variedSetting(vary, from, to, `--vary ${vary} --from ${from} --to ${to}`);
  const experiment = await loadExperiment(file, { ...options, varied: [assignmentOf(setting, setting.low)] });
  const cells = selectCells(experiment, options.cell, null);
  const search = new Search(file, experiment, setting, options);
  for (const cell of cells) await search.check(cell);
  const precision = await search.precision(cells[0]);
  const limits = new Map<CellEntry, Limit>();
  await withRunners(experiment, cells, options, async (runners) => {
    for (const [name, runner] of runners) {
      const scheduler = new Scheduler(runner, options.signal);
      await scheduler.each(
        cells.filter((cell) => cell.runner === name),
        async (cell) => void limits.set(cell, await search.limitOf(cell, precision, scheduler)),
      );
    }
  });
  return cells.flatMap((cell) => limits.get(cell) ?? []);
}

/** A flip is the answer that was asked for, so it is no failure. */
export function exitCodeOfLimits(limits: readonly Limit[]): ExitCode {
  const has = (outcome: Limit['outcome']): boolean => limits.some((limit) => limit.outcome === outcome);
  if (has('desync') || has('alwaysFails')) return ExitCode.failed;
  return has('noData') ? ExitCode.noVerdict : ExitCode.ok;
}
