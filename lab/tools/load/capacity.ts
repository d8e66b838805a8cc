// How many matches a core of the relay holds. Dividing matches by CPU would charge them with the process's fixed cost.
import { max, mean, sum } from 'd3-array';
import { type Metrics, shellLine } from '../../../reports/index.ts';
import { BUSY } from './measure-stage.ts';
import { MOST_MATCHES } from './schema.ts';
import type { Slice } from './slice.ts';
import type { StoredCell } from './stage-cell.ts';

/** The relay over some time: the matches that it had on average, and the share of a core that it used. */
interface Usage {
  readonly matches: number;
  readonly cpu: number;
}

interface Capacity {
  /** Where the fitted line reaches a whole core. Null if the load cannot tell. */
  readonly fitted: number | null;
  /** Matches ÷ CPU at the largest stage. */
  readonly least: number | null;
}

/** Over less than this share of a core, the compiler's warm-up and the host's drift outweigh the matches. */
const LEAST_GROWTH = 0.1;
/** The slope's standard error, as a share of it. */
const MOST_ERROR = 0.15;

interface Line {
  readonly slope: number;
  readonly error: number;
  /** The matches at which it reaches a whole core. */
  readonly full: number;
}

/** Least squares. */
function lineThrough(points: readonly Usage[]): Line {
  const centre = meanOf(points);
  const offsets = points.map(({ matches, cpu }) => [matches - centre.matches, cpu - centre.cpu]);
  const spread = sum(offsets, ([x]) => x ** 2);
  const slope = sum(offsets, ([x, y]) => x * y) / spread;
  const residual = sum(offsets, ([x, y]) => (y - slope * x) ** 2) / (points.length - 2);
  return { slope, error: Math.sqrt(residual / spread), full: centre.matches + (1 - centre.cpu) / slope };
}

function meanOf(points: readonly Usage[]): Usage {
  return { matches: mean(points, ({ matches }) => matches) ?? 0, cpu: mean(points, ({ cpu }) => cpu) ?? 0 };
}

const whole = (count: number): number | null => (count > 0 && Number.isFinite(count) ? Math.floor(count) : null);

/**
 * From valid stages in rising order, each as its slices. A stage at the relay's limit is left out, since its CPU no
 * longer grows with its matches. `bySlice` is the same from one slice of each stage, which shows the gate the noise.
 */
export function capacityOf(stages: readonly (readonly Usage[])[], canFit: boolean): Capacity & { bySlice: Capacity[] } {
  const calm = stages.filter((slices) => meanOf(slices).cpu < BUSY);
  const points = calm.flat();
  const { slope, error } = lineThrough(points);
  const range = meanOf(calm.at(-1) ?? []).matches - meanOf(calm[0] ?? []).matches;
  const tells = canFit && slope * range >= LEAST_GROWTH && error <= MOST_ERROR * slope;
  const from = (chosen: readonly (readonly Usage[])[]): Capacity => {
    const largest = meanOf(chosen.at(-1) ?? []);
    return {
      fitted: tells ? whole(lineThrough(chosen.flat()).full) : null,
      least: whole(largest.matches / largest.cpu),
    };
  };
  const count = max(calm, (slices) => slices.length) ?? 0;
  const bySlice = Array.from({ length: count }, (_, at) => from(calm.map((slices) => slices.slice(at, at + 1))));
  return { ...from(calm), bySlice };
}

/** The same command, as a ramp to this many matches that is long enough to fit. */
function rampTo(matches: number, command: readonly string[]): string {
  const flags = { '--profile': 'ramp', '--matches': String(Math.min(matches, MOST_MATCHES)), '--duration': '1min' };
  const kept = command.filter((word, at) => !Object.hasOwn(flags, word) && !Object.hasOwn(flags, command[at - 1]));
  return shellLine(['zerolag', ...kept, ...Object.entries(flags).flat()]);
}

/** Gives each valid stage of a mode that mode's capacity. If it is only a bound, the last says what would tell. */
export function withCapacity(
  cells: readonly StoredCell[],
  stages: readonly (readonly Slice[])[],
  { isRamp, command }: { isRamp: boolean; command: readonly string[] },
): StoredCell[] {
  const matchesOf = (index: number): number => cells[index].cell.metrics['load.matches'] ?? 0;
  const valid = [...cells.keys()].filter((index) => cells[index].cell.status === 'ok');
  const rising = valid.toSorted((one, other) => matchesOf(one) - matchesOf(other));
  const usageOf = ({ totals: { matchTime, cpuTime, elapsed } }: Slice): Usage => ({
    matches: matchTime / elapsed,
    cpu: cpuTime / elapsed,
  });
  const capacity = capacityOf(
    rising.map((index) => stages[index].map(usageOf)),
    isRamp,
  );
  const figures = (of?: Capacity): Metrics => ({
    'relay.matchesPerCore': of?.fitted ?? null,
    'relay.leastMatchesPerCore': of?.least ?? null,
  });
  const { fitted, least } = capacity;
  const cause = isRamp ? 'too small to tell' : 'only a ramp can tell';
  const notes =
    fitted === null && least !== null
      ? [`At least ${least} matches per core: ${cause}. This would: ${rampTo(least, command)}`]
      : [];
  return cells.map(({ cell, detail }, index) => {
    if (!valid.includes(index)) return { cell, detail };
    const matches = cell.matches.map((slice, at) => ({
      ...slice,
      metrics: { ...slice.metrics, ...figures(capacity.bySlice[at]) },
    }));
    const warnings = [...cell.warnings, ...(index === valid.at(-1) ? notes : [])];
    return { cell: { ...cell, metrics: { ...cell.metrics, ...figures(capacity) }, matches, warnings }, detail };
  });
}
