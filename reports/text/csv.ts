import { cross, max, range } from 'd3-array';
import Papa from 'papaparse';
import { gameFigureNames, playerOutcomeNames } from '../overview/outcomes.ts';
import { overviewOf, type ReportInput } from '../overview/overview.ts';
import { figureIn, type Row } from '../overview/row.ts';
import { type Change, FIGURES } from '../results/index.ts';

const CHANGE_COLUMNS: Readonly<Record<string, (change: Change) => string | number | null | undefined>> = {
  verdict: ({ verdict }) => verdict,
  baseline: ({ baseline }) => baseline,
  difference: ({ difference }) => difference,
  low: ({ interval }) => interval?.[0],
  high: ({ interval }) => interval?.[1],
};

type Column = readonly [name: string, read: (row: Row) => number | null | undefined];

/** The game's own figures for the cell, then each player's outcomes with their intervals. */
function outcomeColumns(rows: readonly Row[]): Column[] {
  const names = playerOutcomeNames(rows);
  const players = range(max(rows, ({ outcomes }) => outcomes?.players.length) ?? 0);
  return [
    ...gameFigureNames(rows).map((name): Column => [name, (row) => figureIn(row, name)]),
    ...cross(players, names).flatMap(([player, name]): Column[] => [
      [`players.${player}.${name}`, ({ outcomes }) => outcomes?.players[player]?.metrics[name]],
      [`players.${player}.${name}:low`, ({ outcomes }) => outcomes?.players[player]?.intervals[name]?.[0]],
      [`players.${player}.${name}:high`, ({ outcomes }) => outcomes?.players[player]?.intervals[name]?.[1]],
    ]),
  ];
}

/** A row for each cell, with the figures of `results.json` unrounded. What was not measured is an empty field. */
export function renderCsv(input: ReportInput): string {
  const { run, axes, rows } = overviewOf(input);
  const figures = [...FIGURES.values()].filter(
    ({ kind, name }) => kind === run.kind || rows.some((row) => figureIn(row, name) !== null),
  );
  const outcomes = outcomeColumns(rows);
  const changes = new Map(input.comparison?.cells.map(({ id, changes }) => [id, changes]));
  const compared = [...new Set([...changes.values()].flat().map(({ metric }) => metric))];
  const varied = [...axes.entries()].filter(([, { name }]) => name !== 'runner');
  const header = [
    ...['id', 'runner', 'status', 'standing', 'reasons'],
    ...varied.map(([, { name }]) => (FIGURES.has(name) ? `params.${name}` : name)),
    ...figures.map(({ name }) => name),
    ...outcomes.map(([name]) => name),
    ...(input.comparison ? ['verdict'] : []),
    ...compared.flatMap((metric) => Object.keys(CHANGE_COLUMNS).map((column) => `${metric}:${column}`)),
  ];
  const records = rows.map((row) => [
    ...[row.id, row.runner, row.status, row.standing, row.reasons.join(' ')],
    ...varied.map(([axis, { fullValues }]) => fullValues[row.at[axis]]),
    ...figures.map(({ name }) => figureIn(row, name)),
    ...outcomes.map(([, read]) => read(row)),
    ...(input.comparison ? [row.change ?? 'unpaired'] : []),
    ...compared.flatMap((metric) => {
      const change = changes.get(row.id)?.find((candidate) => candidate.metric === metric);
      return Object.values(CHANGE_COLUMNS).map((read) => change && read(change));
    }),
  ]);
  return csvOf([header, ...records]);
}

/** A spreadsheet would run text that starts like a formula, so that gets a quote mark in front. Numbers stay numbers. */
export function csvOf(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: /^[=+\-@\t\r＝＋－＠]/ })}\n`;
}
