import { byGravity } from '../overview/changes.ts';
import {
  type Cell,
  type CellDetail,
  type Change,
  type Histogram,
  METRICS,
  type Metrics,
  type Moment,
  percentile,
  type Standstill,
  sampleCount,
  seatOf,
  type Timeline,
} from '../results/index.ts';

/** A value at each of some percentiles, in rising order. */
export type Curve = readonly (readonly [percent: number, value: number])[];

export interface Tail {
  /** The name of a distribution. */
  readonly metric: string;
  readonly samples: number;
  readonly current: Curve;
  readonly baseline: Curve | null;
}

/** All that the page shows of one cell beyond its row. */
export interface CloseUp
  extends Pick<Cell, 'conditions' | 'settings' | 'players' | 'spectators' | 'desync' | 'warnings' | 'modelled'> {
  /** None for a stage of a load, whose `matches` are slices of time. */
  readonly seeds: readonly number[];
  readonly tails: readonly Tail[];
  /** The players', and then the spectators'. */
  readonly timelines: readonly Timeline[];
  /** By seat, as in the replay. Null if the run did not store them. */
  readonly standstills: readonly (readonly Standstill[])[] | null;
  /** The match of the timelines and the replay. */
  readonly match: number;
  readonly worst: Moment | null;
  readonly changes: readonly Change[];
}

export interface StoredCell {
  readonly cell: Cell;
  readonly detail: CellDetail | null;
}

/** Evenly spaced on an axis that stretches the tail, up to the 99.9th, and those that `results.json` holds. */
const PERCENTS = [
  ...new Set([50, 95, 99, ...Array.from({ length: 48 }, (_, index) => 100 - 100 * 10 ** (-(index + 1) / 16))]),
].sort((a, b) => a - b);

/** It ends where a single sample is left beyond it: the run says nothing of rarer ones. */
function curveOf(histogram: Histogram): Curve {
  const last = Math.max(50, 100 - 100 / sampleCount(histogram));
  return PERCENTS.filter((percent) => percent <= last).map((percent) => [
    Number(percent.toFixed(3)),
    percentile(histogram, percent) ?? 0,
  ]);
}

/** A run that is only a `results.json` has three points of each distribution. */
function storedPoints(metrics: Metrics, metric: string): Curve {
  return [50, 95, 99].flatMap((percent) => {
    const value = metrics[`${metric}.p${percent}`] ?? null;
    return value === null ? [] : [[percent, value] as const];
  });
}

function distribution({ cell, detail }: StoredCell, metric: string): Curve | null {
  if (!cell.metrics[`${metric}.count`]) return null;
  const histogram = detail?.histograms[metric];
  return histogram ? curveOf(histogram) : storedPoints(cell.metrics, metric);
}

function standstillsBySeat(
  { players, timelineMatch }: CellDetail,
  conditions: Cell['conditions'],
): Standstill[][] | null {
  if (players.every(({ standstills }) => !standstills)) return null;
  return players.map(
    (_, seat) => players.find((_own, entry) => seatOf(entry, timelineMatch, conditions) === seat)?.standstills ?? [],
  );
}

export function closeUpOf(stored: StoredCell, baseline: StoredCell | null, changes: readonly Change[]): CloseUp {
  const { cell, detail } = stored;
  const { conditions, settings, players, spectators, desync, warnings, modelled } = cell;
  const own = Object.keys(cell.metrics).flatMap((name) => /^(game\..+)\.count$/.exec(name)?.[1] ?? []);
  const tails = [...METRICS.map(({ name }) => name), ...own].flatMap((metric): Tail[] => {
    const current = distribution(stored, metric);
    const samples = cell.metrics[`${metric}.count`] ?? 0;
    return current ? [{ metric, samples, current, baseline: baseline && distribution(baseline, metric) }] : [];
  });
  return {
    ...{ conditions, settings, players, spectators, desync, warnings, modelled, tails },
    seeds: cell.runner === 'load' ? [] : cell.matches.map(({ seed }) => seed),
    timelines: [...(detail?.players ?? []), ...(detail?.spectators ?? [])].map(({ timeline }) => timeline),
    standstills: detail && standstillsBySeat(detail, conditions),
    match: detail?.timelineMatch ?? 0,
    worst: detail?.worst ?? null,
    changes: changes.toSorted(byGravity),
  };
}
