import { figureLabel } from '../overview/row.ts';
import {
  cellOfDrift,
  driftCourse,
  driftSize,
  pointText,
  runTexts,
  TREND_WORDS,
  trendCaveats,
} from '../overview/trend-wording.ts';
import { cellLabel } from '../results/places.ts';
import type { Trend } from '../results/trend.ts';
import { csvOf } from './csv.ts';
import { plain, section, table } from './markdown.ts';

// Every list is cut, so that the whole fits a job's summary or a comment.
const MOST_ENTRIES = 20;
const MOST_COLUMNS = 4;
const RUN_COLUMNS = ['Run', 'Commit', 'Started (UTC)', 'Changed'];

/** The figures that drifted most, over the latest runs. */
function courses(trend: Trend): string[] {
  const drifts = trend.drifts.slice(0, MOST_COLUMNS);
  if (drifts.length === 0) return [];
  const where = (index: number): string =>
    trend.cells.length > 1 ? ` at ${cellLabel(cellOfDrift(trend, drifts[index]))}` : '';
  const header = ['Run', ...drifts.map(({ metric }, index) => figureLabel(metric) + where(index))];
  const rows = trend.runs.map(({ title }, run) => [
    title,
    ...drifts.map((drift) => pointText(drift.metric, cellOfDrift(trend, drift).figures[drift.metric][run])),
  ]);
  return table(
    header.map(plain),
    rows.slice(-MOST_ENTRIES).map((row) => row.map(plain)),
  );
}

export function renderTrendMarkdown(trend: Trend): string {
  const { name, outcome, summary, drifts, runs } = trend;
  const caveats = trendCaveats(trend);
  const driftRows = drifts
    .slice(0, MOST_ENTRIES)
    .map((drift) => [
      plain(cellLabel(cellOfDrift(trend, drift))),
      plain(drift.metric),
      plain(driftSize(drift)),
      plain(driftCourse(trend, drift)),
    ]);
  const bullets = caveats.slice(0, MOST_ENTRIES).map((text) => `- ${plain(text)}`);
  const latest = runTexts(trend).slice(-MOST_ENTRIES);
  const blocks = [
    `## ZeroLag Lab: ${plain(name)}, over time`,
    `**${TREND_WORDS[outcome]}:** ${plain(summary)}`,
    ...section('Drifts', table(['Cell', 'Figure', 'Change', 'When'], driftRows), drifts.length - MOST_ENTRIES),
    ...section('The worst drifts, with 95% intervals', courses(trend)),
    ...section('Read with care', bullets.length > 0 ? [bullets.join('\n')] : [], caveats.length - MOST_ENTRIES),
    ...section(
      'Runs',
      table(
        RUN_COLUMNS,
        latest.map((row) => row.map(plain)),
      ),
      runs.length - MOST_ENTRIES,
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A row for each cell, figure and run that measured it. */
export function renderTrendCsv({ runs, cells, drifts }: Trend): string {
  const drifting = new Set(drifts.map(({ cell, metric }) => `${cell} ${metric}`));
  const records = cells.flatMap(({ id, figures }) =>
    Object.entries(figures).flatMap(([metric, points]) =>
      points.flatMap((point, run) => {
        if (!point) return [];
        const { label, commit, started } = runs[run];
        const [low, high] = point.interval ?? [];
        const isDrifting = drifting.has(`${id} ${metric}`);
        return [[run + 1, label, commit, started, id, metric, point.value, low, high, point.matches, isDrifting]];
      }),
    ),
  );
  const header = ['run', 'label', 'commit', 'started', 'cell', 'metric', 'value', 'low', 'high', 'matches', 'drifting'];
  return csvOf([header, ...records]);
}
