import { SettingError } from '../../../netem/index.ts';
import type { Params } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { type Assignment, assign, keysOf, parseAssignment, startsWith } from './assignment.ts';
import { type Axis, Matrix } from './matrix.ts';
import type { Path, Problem } from './problem.ts';
import { runSchema } from './schema.ts';
import { checkShape } from './shape-problems.ts';
import { isTree, type Source, type Tree } from './source.ts';

export interface Overrides {
  /** Each as `PATH=VALUE`. Setting an axis narrows it to that value. */
  readonly set?: readonly string[];
  /** One runner, or several with commas between, which makes `runner` an axis. */
  readonly runner?: string;
  /** Settings that a search varies. None is an axis then, and a threshold for one of their values is left out. */
  readonly varied?: readonly Assignment[];
}

type RunSettings = ReturnType<typeof runSchema.parse>;

/** A file with the command line laid over it: the run's own settings, its matrix, and each cell's unchecked settings. */
export class Outline {
  readonly run: RunSettings;
  readonly matrix: Matrix;
  readonly varied: readonly string[];
  private readonly base: Tree;
  private readonly sets: Assignment[];

  /** Throws `InputError`. */
  constructor(
    private readonly source: Source,
    { set = [], runner, varied = [] }: Overrides,
  ) {
    this.sets = [...set.map(parseAssignment), ...(runner === undefined ? [] : [runnerAssignment(runner)])];
    this.sets.push(...varied);
    const tree = this.refusing(() => this.sets.filter(isOfRun).reduce(assign, withoutBlanks(source.tree)));
    const part = (ofRun: boolean): Tree =>
      Object.fromEntries(Object.entries(tree).filter(([key]) => isOfRun({ keys: [key] }) === ofRun));
    this.base = part(false);
    const { data, problems } = checkShape(runSchema, part(true));
    if (!data) throw new InputError(problems.map((problem) => this.describe(withAxisHint(problem, tree))).join('\n'));
    this.run = data;
    this.varied = varied.map(({ keys }) => keys.join('.'));
    const axes = Object.entries(data.matrix).filter(([name]) => !this.varied.includes(keysOf(name).join('.')));
    this.matrix = this.refusing(() => new Matrix(axes.map((axis) => this.axisOf(...axis))));
  }

  /** What the command line and the axes give a cell. A longer path comes later, so that it is not overwritten. */
  assignments(cell: number): Assignment[] {
    const position = this.matrix.position(cell);
    const ofAxes = this.matrix.axes.map(({ name, values, placeOf }, axis) => ({
      keys: keysOf(name),
      value: values[position[axis]],
      placeOf: (below: Path) => placeOf([position[axis], ...below]),
    }));
    const all = [...this.sets.filter((set) => !isOfRun(set)), ...ofAxes];
    return all.sort((one, other) => one.keys.length - other.keys.length);
  }

  /** Throws `SettingError`. */
  tree(assignments: readonly Assignment[]): Tree {
    return assignments.reduce(assign, this.base);
  }

  /** `PLACE: SETTING: MESSAGE`, with the place where the value at fault was written. */
  describe({ path, message }: Problem, assignments: readonly Assignment[] = this.sets): string {
    return `${this.placeOf(path, assignments)}: ${path.join('.')}: ${message}`;
  }

  /** Runs `read`, and throws what it refuses as an `InputError` that names the place. */
  refusing<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw error instanceof SettingError ? new InputError(this.describe(error)) : error;
    }
  }

  private placeOf(path: Path, assignments: readonly Assignment[]): string {
    const above = assignments.findLast(({ keys }) => startsWith(path, keys));
    if (above) return above.placeOf(path.slice(above.keys.length));
    const below = assignments.findLast(({ keys }) => startsWith(keys, path));
    return below && valueAt(this.source.tree, path) === undefined ? below.placeOf([]) : this.source.placeOf(path);
  }

  private axisOf(name: string, values: Params[string][]): Axis {
    const pin = this.sets.findLast(({ keys }) => keys.join('.') === keysOf(name).join('.'));
    if (pin) return { name, values: [pin.value as Params[string]], placeOf: pin.placeOf };
    return { name, values, placeOf: (below) => this.placeOf(['matrix', name, ...below], this.sets) };
  }
}

export function valueAt(tree: unknown, path: Path): unknown {
  return path.reduce((held, key) => (held as Tree | null | undefined)?.[key], tree);
}

function isOfRun({ keys }: Pick<Assignment, 'keys'>): boolean {
  return Object.hasOwn(runSchema.shape, keys[0]);
}

/** A key with nothing after it, as when its lines are commented out, has its default. */
function withoutBlanks(tree: Tree): Tree {
  return Object.fromEntries(Object.entries(tree).filter(([, value]) => value !== null));
}

function runnerAssignment(text: string): Assignment {
  const names = text.split(',').map((name) => name.trim());
  const placeOf = (): string => `--runner ${text}`;
  return names.length > 1
    ? { keys: ['matrix', 'runner'], value: names, placeOf }
    : { keys: ['runner'], value: names[0], placeOf };
}

function withAxisHint(problem: Problem, tree: Tree): Problem {
  const { path } = problem;
  if (path[0] !== 'matrix' || path.length !== 2) return problem;
  const value = valueAt(tree, path);
  if (value === null) return { path, message: 'The axis is empty. Give it a value, or remove it.' };
  if (!isTree(value)) return problem;
  return { path, message: `An axis is a dotted path with a list. Write "${path[1]}.${Object.keys(value)[0]}: […]".` };
}
