import { basename, extname } from 'node:path';
import { SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import type { RunnerName } from '../match-plan.ts';
import type { Assignment } from './assignment.ts';
import { digestOf } from './digest.ts';
import { checkForeignCell, gameName } from './foreign-game.ts';
import { Inputs, type LoadedGame } from './inputs.ts';
import type { Matrix } from './matrix.ts';
import { Outline, type Overrides } from './outline.ts';
import { PlannedCell } from './planned-cell.ts';
import type { Problem } from './problem.ts';
import { type ExperimentSettings, experimentSchema } from './schema.ts';
import { checkShape } from './shape-problems.ts';
import { readSource, sourceOfObject } from './source.ts';
import type { Threshold } from './threshold.ts';
import { checkThresholds } from './threshold-check.ts';

export interface LoadOptions extends Overrides {
  /** Where relative paths start: by default the file's folder, or for an object the current one. */
  readonly baseDir?: string;
  /** Leaves every device at full speed, for a tool that wants only the game's work. Then no costs are needed. */
  readonly unthrottled?: boolean;
}

/** What is known of each cell without planning it again. */
export interface CellEntry {
  readonly index: number;
  readonly id: string;
  readonly runner: RunnerName;
  readonly players: number;
  /** The length of all its matches, in ms. */
  readonly matchTime: number;
}

/** An experiment in which every cell has been checked. */
export interface Experiment {
  readonly name: string;
  readonly baseDir: string;
  readonly matrix: Matrix;
  readonly cells: readonly CellEntry[];
  readonly thresholds: readonly Threshold[];
  /** The axes whose place the `varied` settings took, and whether thresholds for their values were left out. */
  readonly displaced: { readonly axes: readonly string[]; readonly thresholds: boolean };
  /** As the file gives them. */
  readonly gameNames: readonly string[];
  /** Those on ZeroLag, by name. */
  readonly games: ReadonlyMap<string, LoadedGame>;
  readonly warnings: readonly string[];
  /** Equal for experiments whose cells play the same matches, on any host. */
  readonly fingerprint: string;
  /** Plans a cell, with `changes` to its settings. Throws `InputError` if one is refused. */
  cell(index: number, ...changes: Assignment[]): Promise<PlannedCell>;
}

/** The default `repeats` of a population: enough to know a share within 7 points. */
const DRAWS = 200;
/** More would bury the first, which is often the cause of the rest. */
const MOST_PROBLEMS = 10;
const MOST_WARNINGS = 20;
const UNLIKE_FIGURES =
  "Do not compare CPU cost or bytes across netcodes. On ZeroLag they are the simulator's work and the payload; on another, the whole client's work and all that it sends.";

class Refusal extends InputError {
  constructor(readonly lines: readonly string[]) {
    super(lines.join('\n'));
  }
}

async function planCell(
  outline: Outline,
  inputs: Inputs,
  index: number,
  ...changes: Assignment[]
): Promise<PlannedCell> {
  const assignments = [...outline.assignments(index), ...changes];
  const refusal = (problems: Problem[]): Refusal =>
    new Refusal(problems.map((problem) => outline.describe(problem, assignments)));
  try {
    const tree = outline.tree(assignments);
    const { data, problems } = checkShape(experimentSchema, tree.population ? { repeats: DRAWS, ...tree } : tree);
    if (!data) throw refusal(problems);
    const { game } = data;
    if (typeof game !== 'string') checkForeignCell(game, data, tree);
    const loaded = typeof game === 'string' ? await inputs.game(game) : null;
    const range = loaded?.module.players;
    if (range && tree.players === undefined)
      data.players = Math.min(Math.max(Number(data.players), range.min), range.max);
    return new PlannedCell(outline.matrix.params(index), data, loaded, inputs);
  } catch (error) {
    throw error instanceof SettingError ? refusal([error]) : error;
  }
}

type Survey = Pick<Experiment, 'cells' | 'gameNames' | 'warnings' | 'fingerprint'>;

/** Plans every cell once, so that no mistake waits for its turn in a long run. */
async function survey(outline: Outline, inputs: Inputs): Promise<Survey> {
  const cells: CellEntry[] = [];
  const [problems, warnings, gameNames] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const onZeroLag = new Set<boolean>();
  let fingerprint = '';
  for (let index = 0; index < outline.matrix.size && problems.size < MOST_PROBLEMS; index++) {
    try {
      const cell = await planCell(outline, inputs, index);
      const { id, conditions, warnings: own } = cell.asked();
      gameNames.add(gameName(cell.written));
      onZeroLag.add(cell.foreign === null);
      const matchTime = cell.length * cell.written.repeats;
      cells.push({ index, id, runner: cell.written.runner, players: conditions.players.length, matchTime });
      for (const warning of own) if (warnings.size < MOST_WARNINGS) warnings.add(warning);
      fingerprint = digestOf([fingerprint, cell.fingerprint()]);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const line of error.lines) problems.add(line);
    }
  }
  if (problems.size > 0) throw new InputError([...problems].slice(0, MOST_PROBLEMS).join('\n'));
  if (onZeroLag.size > 1) warnings.add(UNLIKE_FIGURES);
  return { cells, gameNames: [...gameNames], warnings: [...warnings], fingerprint };
}

/** Reads an experiment from a file or an object. Throws `InputError`, with a line for each mistake. */
export async function loadExperiment(
  from: string | ExperimentSettings,
  options: LoadOptions = {},
): Promise<Experiment> {
  const isFile = typeof from === 'string';
  const source = isFile ? readSource(from, options.baseDir) : sourceOfObject(from, options.baseDir ?? '.');
  const outline = new Outline(source, options);
  const inputs = new Inputs(source.baseDir, options.unthrottled);
  const surveyed = await survey(outline, inputs);
  const leftOut: string[] = [];
  const thresholds = outline.refusing(() => checkThresholds(outline, surveyed.cells, (text) => leftOut.push(text)));
  return {
    ...surveyed,
    warnings: [...leftOut, ...surveyed.warnings],
    name: String(outline.run.name ?? (isFile ? basename(from, extname(from)) : 'experiment')),
    baseDir: source.baseDir,
    matrix: outline.matrix,
    thresholds,
    displaced: {
      axes: Object.keys(outline.run.matrix).filter((name) => outline.matrix.axes.every((axis) => axis.name !== name)),
      thresholds: thresholds.length + leftOut.length < outline.run.thresholds.length,
    },
    games: inputs.games,
    cell: (index, ...changes) => planCell(outline, inputs, index, ...changes),
  };
}
