import { median } from 'd3-array';
import type { Axis } from './axes.ts';
import { figureIn, type Row } from './row.ts';
import { differenceText } from './wording.ts';

/** The error that still counts as agreement: in the figure's unit, or as a share of the real runner's figure. */
export type Bound = { readonly absolute: number } | { readonly relative: number };

const COMPARED: readonly (readonly [metric: string, bound: Bound | null])[] = [
  ['rollbackDepth.p50', { absolute: 1 }],
  ['rollbackDepth.p95', { absolute: 1 }],
  ['wavesPerSecond', { relative: 0.15 }],
  ['cpuMsPerSecond', { relative: 0.2 }],
  ['cancelRate', { absolute: 0.02 }],
  ['deferRate', null],
  ['rollbacksPerSecond', null],
  ['resimulationRatio', null],
  ['deliveryLatency.p95', null],
  ['staleness.p95', null],
  ['link.rtt.p50', null],
];

/** One figure under the same conditions on both runners. `row` is the real runner's cell. */
export interface Pair {
  readonly row: number;
  readonly sim: number;
  readonly real: number;
  readonly agrees: boolean | null;
}

/** The simulator's error on one figure. Errors are sim − real. */
export interface Agreement {
  readonly metric: string;
  readonly bound: Bound | null;
  readonly pairs: readonly Pair[];
  readonly medianError: number;
  readonly worst: Pair;
}

function agrees(sim: number, real: number, bound: Bound | null): boolean | null {
  return bound && Math.abs(sim - real) <= ('absolute' in bound ? bound.absolute : bound.relative * real);
}

/** Empty unless valid cells ran under the same conditions in `sim` and on a real runner. */
export function agreementOf(axes: readonly Axis[], rows: readonly Row[]): Agreement[] {
  const runnerAxis = axes.findIndex(({ name }) => name === 'runner');
  if (runnerAxis < 0) return [];
  const conditions = (row: Row): string => row.at.toSpliced(runnerAxis, 1).join();
  const simulated = new Map(
    rows.filter((row) => row.runner === 'sim' && row.status === 'ok').map((row) => [conditions(row), row]),
  );
  return COMPARED.flatMap(([metric, bound]) => {
    const pairs = rows.flatMap((row, index): Pair[] => {
      const twin = row.runner !== 'sim' && row.status === 'ok' && simulated.get(conditions(row));
      const [sim, real] = [twin ? figureIn(twin, metric) : null, figureIn(row, metric)];
      return sim === null || real === null ? [] : [{ row: index, sim, real, agrees: agrees(sim, real, bound) }];
    });
    if (pairs.length === 0) return [];
    const worst = pairs.reduce((a, b) => (Math.abs(b.sim - b.real) > Math.abs(a.sim - a.real) ? b : a));
    return [{ metric, bound, pairs, worst, medianError: median(pairs, ({ sim, real }) => sim - real) ?? 0 }];
  });
}

export const AGREEMENT_COLUMNS = ['Median error', 'Largest error', 'Bound', 'Cells within it'];

/** One text for each of `AGREEMENT_COLUMNS`. */
export function agreementTexts({ metric, bound, pairs, medianError, worst }: Agreement): string[] {
  const errors = [medianError, worst.sim - worst.real].map((error) => differenceText(metric, error));
  if (!bound) return [...errors, 'none set', ''];
  const limit = 'absolute' in bound ? differenceText(metric, bound.absolute).slice(1) : `${bound.relative * 100}%`;
  return [...errors, `±${limit}`, `${pairs.filter(({ agrees }) => agrees).length} of ${pairs.length}`];
}
