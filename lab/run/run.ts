import { join, resolve } from 'node:path';
import { RESULTS_FORMAT } from '../../reports/index.ts';
import { InputError } from '../exit.ts';
import { Cleanup } from '../host/cleanup.ts';
import { emulatingGuests } from '../measure/guests.ts';
import type { MeasuringRunner } from '../measure/played-match.ts';
import { digestOf } from '../plan/experiment/digest.ts';
import { type CellEntry, type Experiment, type LoadOptions, loadExperiment } from '../plan/experiment/experiment.ts';
import type { ExperimentSettings } from '../plan/experiment/schema.ts';
import { appliesTo } from '../plan/experiment/threshold.ts';
import type { RunnerName } from '../plan/match-plan.ts';
import { CellFolder } from '../store/cell-folder.ts';
import { checkFolder, claimFolder, freshFolder, holdFolder } from '../store/claim-folder.ts';
import { type Manifest, writeManifest } from '../store/manifest.ts';
import { commitOf, describeHost, labVersion } from '../store/results-file.ts';
import { dropConclusions, findEarlier, isSettled } from '../store/resume.ts';
import { StorageError } from '../store/storage-error.ts';
import { writeWhole } from '../store/stored-json.ts';
import { type Conclusion, conclude } from './conclude.ts';
import { type Progress, ProgressMeter } from './progress.ts';
import { checkWorkers, type RunnerOptions, withRunners } from './runners.ts';
import { Scheduler } from './scheduler.ts';
import { parseShard, type Shard, selectCells } from './selection.ts';

export interface RunOptions extends Omit<LoadOptions, 'varied' | 'unthrottled'>, RunnerOptions {
  /** The run's folder; by default a new one under `runs/`. */
  readonly out?: string;
  /** Names the run in a trend. */
  readonly label?: string;
  /** Runs only the cell with this id. */
  readonly cell?: string;
  /** `I/N`: runs only the Ith of N parts, counted from 1. */
  readonly shard?: string;
  /** Plays only the cells that the folder lacks, or that failed or were invalid. */
  readonly resume?: boolean;
  /** Replaces an earlier run in `out`. */
  readonly overwrite?: boolean;
  /** Called once all input has been checked, before the first match. */
  onStart?(run: { readonly dir: string; readonly warnings: readonly string[] }): void;
  onProgress?(progress: Progress): void;
}

/** Where the settings of a run from an object are kept, so that its cells can be reproduced like any other's. */
const OBJECT_FILE = 'run-experiment.json';

/** The arguments of `zerolag` that run the same experiment. */
export function commandOf(file: string, { runner, set = [], baseDir }: LoadOptions): string[] {
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  return [
    'run',
    file,
    ...flag('--base-dir', baseDir),
    ...flag('--runner', runner),
    ...set.flatMap((text) => flag('--set', text)),
  ];
}

function manifestOf(experiment: Experiment, cells: readonly CellEntry[], shard: Shard | null): Manifest {
  const { name, matrix, fingerprint, games } = experiment;
  const unused = cells.length === 0 ? [`This shard is empty: there are more shards than cells (${matrix.size}).`] : [];
  return {
    format: 1,
    fingerprint,
    header: {
      format: RESULTS_FORMAT,
      kind: 'matches',
      runner: [...new Set(experiment.cells.map(({ runner }) => runner))].join(','),
      name,
      game: experiment.gameNames.join(','),
      label: null,
      commit: null,
      code: games.size > 0 ? digestOf([...games.values()].map(({ digest }) => digest)) : null,
      version: labVersion(),
      command: [],
      shard,
      plannedCells: cells.length,
      axes: matrix.axes.map((axis) => axis.name),
      warnings: [...experiment.warnings, ...unused],
      host: describeHost(),
      timing: { started: new Date().toISOString(), elapsed: 0 },
    },
    thresholds: experiment.thresholds.map((threshold) => ({
      ...threshold,
      applies: cells.some(({ index }) => appliesTo(threshold, matrix.params(index))),
    })),
    cells: cells.map(({ id }) => id),
  };
}

interface Work {
  readonly experiment: Experiment;
  readonly dir: string;
  readonly pending: readonly CellEntry[];
  readonly meter: ProgressMeter;
}

/** One runner after another, so that `sim` never takes the cores from a match in real time. */
async function playAll(
  work: Work,
  runners: ReadonlyMap<RunnerName, MeasuringRunner>,
  options: RunOptions,
): Promise<void> {
  const { experiment, dir, pending, meter } = work;
  const tell = (): void => options.onProgress?.(meter.progress());
  tell();
  for (const [name, runner] of runners) {
    const scheduler = new Scheduler(emulatingGuests(runner), options.signal);
    const own = pending.filter((entry) => entry.runner === name);
    await scheduler.each(own, async ({ index, id }) => {
      const planned = await experiment.cell(index);
      const folder = new CellFolder(dir, id);
      const { cell, detail } = await scheduler.play(planned, {
        onPlans: (plans) => folder.begin(plans, planned.foreign ? null : planned.game),
        onMatch: (match, played) => {
          folder.addMatch(match, played);
          meter.matchPlayed(name, planned.length, performance.now());
          tell();
        },
      });
      folder.finish(cell, detail);
      meter.cellStored();
      tell();
    });
  }
}

function checkOptions(cells: readonly CellEntry[], { resume, overwrite, profile, workers }: RunOptions): void {
  if (resume && overwrite) throw new InputError('--resume keeps an earlier run and --overwrite replaces it. Keep one.');
  if (profile && cells.every(({ runner }) => runner === 'sim')) {
    throw new InputError("--profile records a browser's Worker, and sim has none. Add --runner browser.");
  }
  checkWorkers(workers);
}

/** Throws `InputError` before anything has run, and `StorageError` if the disk takes no more. */
export function runExperiment(from: string | ExperimentSettings, options: RunOptions = {}): Promise<Conclusion> {
  return Cleanup.after((cleanup) => runInFolder(from, options, cleanup));
}

async function runInFolder(
  from: string | ExperimentSettings,
  options: RunOptions,
  cleanup: Cleanup,
): Promise<Conclusion> {
  const began = performance.now();
  const shard = options.shard === undefined ? null : parseShard(options.shard);
  const experiment = await loadExperiment(from, options);
  const cells = selectCells(experiment, options.cell, shard);
  checkOptions(cells, options);
  const manifest = manifestOf(experiment, cells, shard);
  const { header } = manifest;
  const earlier = options.resume ? findEarlier(options.out, manifest) : undefined;
  if (earlier) holdFolder(earlier.dir, cleanup);
  else if (options.out !== undefined) checkFolder(options.out, options.overwrite ?? false);
  const pending = earlier ? cells.filter(({ id }) => !isSettled(earlier.dir, id)) : cells;
  if (earlier) header.timing = earlier.stored.header.timing;
  header.label = options.label ?? earlier?.stored.header.label ?? null;
  header.commit = await commitOf(experiment.baseDir);

  const dir = await withRunners(experiment, pending, options, async (runners) => {
    const dir = earlier?.dir ?? options.out ?? freshFolder(experiment.name);
    if (earlier) dropConclusions(dir);
    else claimFolder(dir, options.overwrite ?? false, cleanup);
    const browsers = [...runners.values()].flatMap(({ browser }) => browser ?? []);
    header.host.browser = browsers.join(', ') || (earlier?.stored.header.host.browser ?? null);
    await StorageError.around(dir, async () => {
      const isFile = typeof from === 'string';
      const file = isFile ? from : join(dir, OBJECT_FILE);
      if (!isFile) writeWhole(file, `${JSON.stringify(from, null, 2)}\n`);
      header.command = commandOf(file, isFile ? options : { ...options, baseDir: resolve(experiment.baseDir) });
      writeManifest(dir, manifest);
      options.onStart?.({ dir, warnings: header.warnings });
      const meter = new ProgressMeter(pending, cells.length, performance.now());
      await playAll({ experiment, dir, pending, meter }, runners, options);
    });
    return dir;
  });
  header.timing.elapsed += Math.round(performance.now() - began);
  return StorageError.around(dir, () => conclude(dir, manifest));
}
