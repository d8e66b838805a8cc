import Table from 'cli-table3';
import {
  type Cell,
  cellLabel,
  figureNamed,
  formatFigure,
  outcomesOf,
  outcomeTable,
  type ThresholdOutcome,
} from '../../reports/index.ts';
import { ExitCode } from '../exit.ts';
import { shown } from '../plan/experiment/problem.ts';
import { printable } from '../printable.ts';
import type { Conclusion } from '../run/conclude.ts';
import type { Header } from '../store/results-file.ts';
import { isForeign, type StoredRun } from '../store/run-folder.ts';

const MOST_ROWS = 40;
const MOST_EXAMPLES = 3;

/** From the most telling; a narrow terminal loses the last. */
const COLUMNS: Record<Header['kind'] | 'foreign', readonly (readonly [title: string, figure: string])[]> = {
  matches: [
    ['depth p50', 'rollbackDepth.p50'],
    ['depth p99', 'rollbackDepth.p99'],
    ['cancelled', 'cancelRate'],
    ['waves', 'wavesPerSecond'],
    ['CPU', 'cpuMsPerSecond'],
    ['RTT p50', 'link.rtt.p50'],
    ['deferred', 'deferRate'],
  ],
  foreign: [
    ['delivery p50', 'deliveryLatency.p50'],
    ['depth p99', 'rollbackDepth.p99'],
    ['frame p99', 'frameTime.p99'],
    ['CPU', 'cpuMsPerSecond'],
    ['RTT p50', 'link.rtt.p50'],
    ['download', 'bytesDownPerSecond'],
  ],
  load: [
    ['latency p50', 'forwardLatency.p50'],
    ['p99', 'forwardLatency.p99'],
    ['timeouts', 'relay.timeoutRate'],
    ['CPU', 'relay.cpu'],
    ['memory', 'relay.memory'],
    ['per core', 'relay.matchesPerCore'],
    ['loop p99', 'relay.eventLoopLag.p99'],
    ['generator p95', 'generator.lag.p95'],
  ],
};

export function figureText(name: string, value: number | null | undefined): string {
  return formatFigure(value, figureNamed(name)?.unit ?? 'count');
}

/** Columns without borders, cut to a terminal's width. The first column is text and the others are figures. */
export function plainTable(head: readonly string[], rows: readonly (readonly string[])[], width: number): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)) + 2);
  const total = (): number => widths.reduce((sum, one) => sum + one);
  while (total() > width && widths.length > 5) widths.pop();
  widths[0] = Math.max(12, widths[0] - Math.max(0, total() - width));
  const borders =
    'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle';
  const table = new Table({
    colWidths: widths,
    colAligns: widths.map((_, column) => (column === 0 ? 'left' : 'right')),
    chars: Object.fromEntries(borders.split(' ').map((name) => [name, ''])),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 1 },
    wordWrap: true,
  });
  table.push(...[head, ...rows].map((row) => row.slice(0, widths.length).map(printable)));
  return table.toString().replace(/ +$/gm, '');
}

function labelOf({ id, params }: Cell): string {
  return Object.values(params).map(shown).join(', ') || id;
}

function rowOf(cell: Cell, kind: keyof typeof COLUMNS, missed: boolean): string[] {
  const figures = COLUMNS[kind].map(([, name]) =>
    cell.metrics[name] == null ? '-' : figureText(name, cell.metrics[name]).replace(/ steps?$/, ''),
  );
  return [labelOf(cell), cell.status === 'ok' && missed ? 'ok*' : cell.status, ...figures];
}

/** One match says nothing of who wins, so it takes repeats to get this table. */
function outcomeLines(cells: readonly Cell[], width: number): string[] {
  const repeated = cells.filter(({ matches }) => matches.length > 1);
  const { columns, lines } = outcomeTable(repeated.map((cell) => ({ ...cell, outcomes: outcomesOf(cell) })));
  const rows = lines.slice(0, MOST_ROWS).map(({ row, fields }) => [labelOf(row), ...fields]);
  return rows.length > 0 ? [plainTable(['outcomes at 95%', ...columns], rows, width)] : [];
}

function troubleOf(cell: Cell, stored: StoredRun): string {
  const reasons = cell.reasons.slice(0, MOST_EXAMPLES).flatMap((reason) => reason.split('\n').slice(0, 6));
  return [`${cell.status}: ${cellLabel(cell)}`, ...reasons, stored.reproduce(cell.id)].map(printable).join('\n  ');
}

function thresholdLines(
  { expect, where, metric, outcome, matched, misses }: ThresholdOutcome,
  stored: StoredRun,
  kind: Header['kind'],
): string[] {
  const scope = Object.keys(where).length > 0 ? ` where ${cellLabel({ id: '', params: where })}` : '';
  const mark = { passed: '✓', failed: '✗', noData: '?' }[outcome];
  const count = matched === 0 ? 'no cell was run' : `holds in ${matched - misses.length} of ${matched}`;
  const examples = misses
    .toSorted((one, other) => Number(one.value === null) - Number(other.value === null))
    .slice(0, MOST_EXAMPLES);
  return [
    `${mark} ${expect}${scope}: ${count}`,
    ...examples.map(
      ({ cell, value }) =>
        `  ${value === null ? 'no data' : figureText(metric, value)}: ${kind === 'load' ? cell : stored.reproduce(cell)}`,
    ),
    ...(misses.length > examples.length ? [`  and ${misses.length - examples.length} more`] : []),
  ].map(printable);
}

function verdictOf(exitCode: ExitCode, { plannedCells, thresholds }: Header, statuses: Map<string, number>): string {
  const stored = [...statuses.values()].reduce((sum, count) => sum + count, 0);
  const counts = [...statuses, ['not run', plannedCells - stored] as const].filter(([, count]) => count > 0);
  const missed = (outcome: string): number => thresholds.filter((threshold) => threshold.outcome === outcome).length;
  const word = exitCode === ExitCode.ok ? 'Passed' : exitCode === ExitCode.failed ? 'Failed' : 'No verdict';
  const cells = `cells: ${counts.map(([status, count]) => `${count} ${status}`).join(', ') || 'none'}`;
  const outcomes = [
    `${missed('passed')} held`,
    missed('failed') && `${missed('failed')} failed`,
    missed('noData') && `${missed('noData')} without data`,
  ];
  return `${word} (${cells}${thresholds.length > 0 ? `; thresholds: ${outcomes.filter(Boolean).join(', ')}` : ''}).`;
}

/** What a run prints at its end. It stays within a screen or two: of many cells, those in trouble are shown first. */
export function summaryOf({ stored, report, exitCode }: Conclusion, width: number): string {
  const header = stored.header();
  const missing = new Set(header.thresholds.flatMap(({ misses }) => misses.map(({ cell }) => cell)));
  const rows: { order: number; fine: boolean; cell: Cell; row: string[] }[] = [];
  const kept = { fine: 0, troubled: 0 };
  const troubles: string[] = [];
  const warnings: string[] = [];
  const statuses = new Map<string, number>();
  let order = 0;
  let kind: keyof typeof COLUMNS = header.kind;
  for (const cell of stored.cells()) {
    if (isForeign(cell)) kind = 'foreign';
    const fine = cell.status === 'ok' && !missing.has(cell.id);
    statuses.set(cell.status, (statuses.get(cell.status) ?? 0) + 1);
    if (kept[fine ? 'fine' : 'troubled']++ < MOST_ROWS)
      rows.push({ order, fine, cell, row: rowOf(cell, kind, missing.has(cell.id)) });
    if (cell.status !== 'ok' && troubles.length < MOST_EXAMPLES) troubles.push(troubleOf(cell, stored));
    const warning = cell.warnings.find((text) => !header.warnings.includes(text));
    if (warning && warnings.length < MOST_EXAMPLES) warnings.push(printable(`Note, ${cellLabel(cell)}: ${warning}`));
    order++;
  }
  const chosen = rows
    .sort((one, other) => +one.fine - +other.fine)
    .slice(0, MOST_ROWS)
    .sort((one, other) => one.order - other.order);
  const head = [header.axes.join(', ') || 'cell', 'status', ...COLUMNS[kind].map(([title]) => title)];
  const notes = [
    order > chosen.length && `${order - chosen.length} more cells are in the report.`,
    chosen.some(({ row }) => row[1] === 'ok*') && '* misses a threshold',
    header.runner.includes('sim') && 'In sim, the link and CPU cost are modelled.',
    ...warnings,
  ];
  const table =
    order > 0
      ? [
          plainTable(
            head,
            chosen.map(({ row }) => row),
            width,
          ),
          ...notes.filter(Boolean),
        ]
      : [];
  return [
    table,
    outcomeLines(
      chosen.map(({ cell }) => cell),
      width,
    ),
    troubles,
    header.thresholds.flatMap((outcome) => thresholdLines(outcome, stored, header.kind)),
    [verdictOf(exitCode, header, statuses), `Report: ${report}`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
