import { formatFigure } from '../results/metrics.ts';
import { cellLabel } from '../results/places.ts';
import type { Drift, Trend, TrendCell, TrendPoint } from '../results/trend.ts';
import { figureText, withInterval } from './row.ts';
import { differenceText, listed } from './wording.ts';

export const TREND_WORDS: Readonly<Record<Trend['outcome'], string>> = {
  drifting: 'Getting worse',
  steady: 'No drift found',
  unjudged: 'No verdict',
};

/** For each run: its title, its commit, its start in UTC, and what changed. */
export function runTexts({ runs }: Trend): string[][] {
  return runs.map(({ title, commit, started, changes }) => [
    title,
    commit?.slice(0, 7) ?? '',
    started.slice(0, 16).replace('T', ' '),
    changes.join('; '),
  ]);
}

export function cellOfDrift({ cells }: Pick<Trend, 'cells'>, drift: Drift): TrendCell {
  return cells.find(({ id }) => id === drift.cell) as TrendCell;
}

/** `4 ms/s → 5.07 ms/s (+26.7%)`. From next to nothing, it gives the difference in place of a share. */
export function driftSize({ metric, from, to, margin }: Drift): string {
  const share = `${to < from ? '−' : '+'}${formatFigure(Math.abs((to - from) / from), 'share')}`;
  const change = Math.abs(from) >= margin ? share : differenceText(metric, to - from);
  return `${figureText(metric, from)} → ${figureText(metric, to)} (${change})`;
}

/** `between v1 and v9, in steps too small for a gate`. */
export function driftCourse({ runs }: Pick<Trend, 'runs'>, { since, until, jumps }: Drift): string {
  const span = `between ${runs[since].title} and ${runs[until].title}`;
  if (jumps.length === 0) return `${span}, with no step that a gate would have caught`;
  return `${span}, with a jump at ${listed(jumps.map((run) => runs[run].title))}`;
}

export function pointText(metric: string, point: TrendPoint | null): string {
  return withInterval(metric, point?.value, point?.interval);
}

/** The trend's own warnings, then each reason for which runs of a cell are left out. */
export function trendCaveats({ warnings, cells, runs }: Trend): string[] {
  const ofCells = cells.flatMap((cell) =>
    [...new Set(cell.leftOut.map(({ reason }) => reason))].map((reason) => {
      const titles = cell.leftOut.filter((gap) => gap.reason === reason).map(({ run }) => runs[run].title);
      const which = titles.length > 3 ? `${titles.length} runs, up to ${titles.at(-1)}` : listed(titles);
      return `${cellLabel(cell)} is left out of ${which}. ${reason}`;
    }),
  );
  return [...warnings, ...ofCells];
}
