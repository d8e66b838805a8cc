import { range } from 'd3-array';
import type { Cell, Judgement, Metrics, Params } from '../../../reports/index.ts';
import { ExitCode, InputError } from '../../exit.ts';
import { type CellEntry, type Experiment, type LoadOptions, loadExperiment } from '../../plan/experiment/experiment.ts';
import { derivedSeed } from '../../plan/experiment/seeds.ts';
import { appliesTo } from '../../plan/experiment/threshold.ts';
import { checkWorkers, withRunners } from '../../run/runners.ts';
import { Scheduler } from '../../run/scheduler.ts';
import { selectCells } from '../../run/selection.ts';
import { outcomeOf } from '../search/outcome.ts';
import {
  assignmentOf,
  checkRange,
  commandWith,
  takesWholeNumbers,
  type VariedSetting,
  variedSetting,
} from '../search/varied-setting.ts';
import { type Bracket, bisect } from './bisect.ts';
import { parsePrecision } from './precision.ts';
import { type Spread, spreadOf } from './spread.ts';

export interface SearchOptions extends Omit<LoadOptions, 'varied'> {
  readonly vary: string;
  readonly from: string;
  readonly to: string;
  readonly precision?: string;
  /** How many seeds to search with. By default one in real time, and in `sim` more as they are needed. */
  readonly seeds?: number;
  readonly cell?: string;
  readonly workers?: number;
  readonly signal?: AbortSignal;
  onTrial?(id: string, trial: Trial): void;
}

/** In `sim`: the first seeds are enough if their flips lie within this share of the range of each other. */
const SEEDS = { first: 4, agreement: 0.02, most: 10 };

/** What a setting costs each player is told by these. */
export const COST_FIGURES = [
  'rollbackDepth.p99',
  'deliveryLatency.p95',
  'inputLatency.p95',
  'cancelRate',
  'cpuMsPerSecond',
];

/** A cell played at one value. */
export interface Trial extends Judgement {
  readonly value: number;
  /** Set unless it is the file's own. */
  readonly seed?: number;
  /** The value as an experiment file would have it. */
  readonly written: string | number;
  /** `COST_FIGURES`, for each player. */
  readonly players: readonly Metrics[];
  readonly reproduce: string;
}

export interface Limit extends Bracket {
  readonly id: string;
  readonly params: Params;
  readonly vary: string;
  readonly unit: VariedSetting['unit'];
  /** Null without a flip, or with one seed. */
  readonly range: Spread | null;
  /** With the file's seed, from the lowest value to the highest; then one with another seed, if that had a desync. */
  readonly trials: readonly Trial[];
}

function flipIn({ passes, fails }: Bracket): number {
  return ((passes ?? 0) + (fails ?? 0)) / 2;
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
    await checkRange(this.setting, this.experiment, index);
  }

  async precision({ index }: CellEntry): Promise<number> {
    const asked = parsePrecision(this.setting, this.options.precision);
    return (await takesWholeNumbers(this.setting, this.experiment, index)) ? Math.ceil(asked) : asked;
  }

  async limitOf(entry: CellEntry, precision: number, scheduler: Scheduler): Promise<Limit> {
    const trials: Trial[] = [];
    const bracket = await bisect(this.setting, precision, async (value) => {
      trials.push(await this.play(entry, value, scheduler));
      return trials[trials.length - 1].outcome;
    });
    trials.sort((one, other) => one.value - other.value);
    const { id, index } = entry;
    const { vary } = this.options;
    const limit = { id, params: this.experiment.matrix.params(index), vary, unit: this.setting.unit, ...bracket };
    if (bracket.outcome !== 'flips' || vary === 'seed') return { ...limit, range: null, trials };
    const { flips, desync } = await this.flipsBySeed(entry, precision, scheduler, trials, flipIn(bracket));
    if (desync) return { ...limit, outcome: 'desync', range: null, trials: [...trials, desync] };
    return { ...limit, range: flips.length > 1 ? spreadOf(flips, precision, this.setting) : null, trials };
  }

  /** Searches the whole range again with other seeds. The ends are taken to come out as they did with the file's. */
  private async flipsBySeed(
    entry: CellEntry,
    precision: number,
    scheduler: Scheduler,
    known: readonly Trial[],
    own: number,
  ): Promise<{ flips: number[]; desync: Trial | undefined }> {
    const { written } = await this.experiment.cell(entry.index);
    const ends = [known[0], known[known.length - 1]];
    const flips = [own];
    let desync: Trial | undefined;
    const search = (turn: number): Promise<Bracket> =>
      bisect(this.setting, precision, async (value) => {
        const seed = derivedSeed(written.seed, `limit ${turn}`);
        const trial = ends.find((end) => end.value === value) ?? (await this.play(entry, value, scheduler, seed));
        if (trial.outcome === 'desync') desync ??= trial;
        return trial.outcome;
      });
    const searchAll = async (from: number, to: number): Promise<void> => {
      const brackets = await Promise.all(range(from, to).map(search));
      flips.push(...brackets.filter(({ outcome }) => outcome === 'flips').map(flipIn));
    };
    const seeds = this.options.seeds ?? (entry.runner === 'sim' ? undefined : 1);
    await searchAll(1, seeds ?? SEEDS.first);
    const agree = Math.max(...flips) - Math.min(...flips) <= SEEDS.agreement * (this.setting.high - this.setting.low);
    if (seeds === undefined && !agree && !desync) await searchAll(SEEDS.first, SEEDS.most);
    return { flips, desync };
  }

  private async play({ index, id }: CellEntry, value: number, scheduler: Scheduler, seed?: number): Promise<Trial> {
    const reseeding = seed === undefined ? [] : [{ keys: ['seed'], value: seed, placeOf: (): string => '--seeds' }];
    const planned = await this.experiment.cell(index, assignmentOf(this.setting, value), ...reseeding);
    const trial = this.trialOf(value, (await scheduler.play(planned)).cell, seed);
    this.options.onTrial?.(id, trial);
    return trial;
  }

  private trialOf(value: number, cell: Cell, seed?: number): Trial {
    const written = this.setting.write(value);
    return {
      value,
      ...(seed !== undefined && { seed }),
      written,
      ...outcomeOf(this.experiment.thresholds, cell),
      players: cell.players.map(({ metrics }) =>
        Object.fromEntries(COST_FIGURES.map((name) => [name, metrics[name] ?? null])),
      ),
      reproduce: commandWith(this.file, this.experiment, this.options, cell, [
        `${this.setting.path}=${written}`,
        ...(seed === undefined ? [] : [`seed=${seed}`]),
      ]),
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
