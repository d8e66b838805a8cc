import Table from 'cli-table3';
import { least } from 'd3-array';
import {
  cellLabel,
  commonGround,
  explainCommand,
  figureIn,
  figureText,
  GUEST_COLUMNS,
  guestLines,
  missSentence,
  mixesNetcodes,
  type Overview,
  outcomeTable,
  type Row,
  shareText,
  spreadIn,
  spreadText,
  standingWord,
  sufferers,
  type ThresholdOutcome,
} from '../../reports/index.ts';
import { printable } from '../printable.ts';
import type { Conclusion } from '../run/conclude.ts';
import type { Header } from '../store/results-file.ts';
import { isForeign, type StoredRun } from '../store/run-folder.ts';

const MOST_ROWS = 40;
const MOST_EXAMPLES = 3;
const MOST_CAUSES = 6;

/** From the most telling; a narrow terminal loses the last. */
const COLUMNS: Record<Header['kind'] | 'foreign' | 'mixed', readonly (readonly [title: string, figure: string])[]> = {
  matches: [
    ['depth p50', 'rollbackDepth.p50'],
    ['depth p99', 'rollbackDepth.p99'],
    ['cancelled', 'cancelRate'],
    ['RTT p50', 'link.rtt.p50'],
    ['CPU', 'cpuMsPerSecond'],
    ['waves', 'wavesPerSecond'],
    ['deferred', 'deferRate'],
  ],
  foreign: [
    ['delivery p50', 'deliveryLatency.p50'],
    ['depth p99', 'rollbackDepth.p99'],
    ['frame p99', 'frameTime.p99'],
    ['CPU', 'cpuMsPerSecond'],
    ['RTT p50', 'link.rtt.p50'],
    ['download', 'bytesDownPerSecond'],
    ['memory', 'memory'],
  ],
  mixed: [
    ['delivery p50', 'deliveryLatency.p50'],
    ['delivery p95', 'deliveryLatency.p95'],
    ['input p95', 'inputLatency.p95'],
    ['depth p95', 'rollbackDepth.p95'],
    ['rollbacks', 'rollbacksPerSecond'],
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

function labelOf({ axes }: Overview, { at, id }: Row): string {
  return axes.map(({ values }, axis) => values[at[axis]]).join(', ') || id;
}

function cellTable(overview: Overview, shown: readonly Row[], kind: keyof typeof COLUMNS, width: number): string[] {
  const { run, axes, rows } = overview;
  const endsEarly = shown.some((row) => (figureIn(row, 'playedShare') ?? 1) < 1);
  // Which figures a game on another netcode has depends on its probe, and on whether it is native.
  const own = COLUMNS[kind].filter(
    ([, name]) => kind !== 'foreign' || shown.some((row) => figureIn(row, name) !== null),
  );
  const columns = [...(endsEarly ? [['played', 'playedShare'] as const] : []), ...own];
  const head = [axes.map(({ name }) => name).join(', ') || 'cell', 'standing', ...columns.map(([title]) => title)];
  const records = shown.map((row) => [
    labelOf(overview, row),
    standingWord(row, run.kind).toLowerCase(),
    ...columns.map(([, name]) => (figureIn(row, name) === null ? '-' : spreadText(row, name).replace(/ steps?$/, ''))),
  ]);
  const notes = [
    rows.length > shown.length && `${rows.length - shown.length} more cells are in the report.`,
    shown.some((row) => columns.some(([, name]) => spreadIn(row, name))) && 'A range goes from one player to another.',
    run.runner.includes('sim') && 'In sim, the link and CPU cost are modelled.',
  ];
  return rows.length > 0 ? [plainTable(head, records, width), ...notes.filter((note) => note !== false)] : [];
}

/** Those of the run as a whole were printed at its start. */
function warningLines({ caveats, rows, run }: Overview): string[] {
  return caveats
    .filter(({ kind, text }) => kind === 'warning' && !run.warnings.includes(text))
    .flatMap(({ row, count, text }) =>
      row === null
        ? []
        : [printable(`Warning, ${rows[row].label}${count > 1 ? ` and ${count - 1} more` : ''}: ${text}`)],
    )
    .slice(0, MOST_EXAMPLES);
}

/** One match says nothing of who wins, so it takes repeats to get this table. */
function outcomeLines(overview: Overview, shown: readonly Row[], width: number): string[] {
  const { columns, lines } = outcomeTable(overview.matches > overview.rows.length ? shown : []);
  const rows = lines.slice(0, MOST_ROWS).map(({ row, fields }) => [labelOf(overview, row), ...fields]);
  return rows.length > 0 ? [plainTable(['outcomes at 95%', ...columns], rows, width)] : [];
}

/** For the worst cell that has a population. */
function populationLines({ populations, ranking, rows }: Overview, dir: string, width: number): string[] {
  const worst = least(populations, ({ row }) => ranking.indexOf(row));
  if (!worst) return [];
  const { segments, worst: matches } = worst.result;
  const { id, label } = rows[worst.row];
  const records = segments
    .slice(0, MOST_ROWS)
    .map(({ name, share, playableRate, playersServed }) => [
      name,
      figureText('playableRate', share),
      shareText(playableRate),
      shareText(playersServed),
    ]);
  const head = [rows.length > 1 ? label : 'segment', 'of players', 'playable matches with one', 'its players served'];
  const example = matches
    .slice(0, 1)
    .flatMap((bad) => [
      `The worst is match ${bad.match}. ${sufferers(bad).join(' ')}`,
      `  ${explainCommand(dir, id, bad)}`,
    ]);
  return [plainTable(head, records, width), ...[...commonGround(worst.result), ...example].map(printable)];
}

function guestTable(overview: Overview, stored: StoredRun, width: number): string[] {
  const lines: string[][] = [];
  for (const { id, status, players } of stored.cells()) {
    const own = status === 'ok' ? guestLines(players) : [];
    const row = own.length > 0 && overview.rows.length > 1 && overview.rows.find((each) => each.id === id);
    lines.push(...own.map(([who, ...figures]) => [row ? `${labelOf(overview, row)}: ${who}` : who, ...figures]));
    if (lines.length >= MOST_ROWS) break;
  }
  return lines.length > 0 ? [plainTable(GUEST_COLUMNS, lines, width)] : [];
}

function troubleLines(worstFirst: readonly Row[]): string[] {
  const troubled = worstFirst.filter(({ status }) => status !== 'ok').slice(0, MOST_EXAMPLES);
  return troubled.map(({ status, label, reasons, reproduce }) => {
    const lines = reasons.slice(0, MOST_EXAMPLES).flatMap((reason) => reason.split('\n').slice(0, 6));
    return [`${status}: ${label}`, ...lines, reproduce].map(printable).join('\n  ');
  });
}

function causeLines(worstFirst: readonly Row[]): string[] {
  const explained = worstFirst.flatMap(({ standing, label, causes, misses }) => {
    const unknown = misses.find(({ isBroken, player }) => !isBroken && player !== null);
    if (unknown) return [[`no data: ${label}`, missSentence(unknown)]];
    return causes.length > 0
      ? [
          [
            `${standing}: ${label}`,
            ...causes.flatMap(({ what, why, remedy }) => [what, `  ${why} ${remedy}`.replace(/^ +/, '  ')]),
          ],
        ]
      : [];
  });
  const more = explained.length - MOST_CAUSES;
  return [
    ...explained.slice(0, MOST_CAUSES).map((lines) => lines.map(printable).join('\n  ')),
    ...(more > 0 ? [`The report has the causes of ${more} more.`] : []),
  ];
}

function thresholdLines(
  { expect, where, metric, outcome, matched, misses, warning }: ThresholdOutcome,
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
    ...(warning ? [`  Warning: ${warning}`] : []),
    ...examples.map(
      ({ cell, value }) =>
        `  ${value === null ? 'no data' : figureText(metric, value)}: ${kind === 'load' ? cell : stored.reproduce(cell)}`,
    ),
    ...(misses.length > examples.length ? [`  and ${misses.length - examples.length} more`] : []),
  ].map(printable);
}

/** What a run prints at its end. It stays within a screen or two: of many cells, it shows the worst. */
export function summaryOf({ stored, overview, report }: Conclusion, width: number): string {
  const { run, rows, ranking, verdict } = overview;
  const worstFirst = ranking.map((index) => rows[index]);
  const shown = ranking
    .slice(0, MOST_ROWS)
    .sort((one, other) => one - other)
    .map((index) => rows[index]);
  const [first] = stored.cells();
  const kind = mixesNetcodes(overview) ? 'mixed' : first && isForeign(first) ? 'foreign' : run.kind;
  return [
    [...cellTable(overview, shown, kind, width), ...warningLines(overview)],
    outcomeLines(overview, shown, width),
    populationLines(overview, stored.dir, width),
    run.runner.includes('browser') ? guestTable(overview, stored, width) : [],
    troubleLines(worstFirst),
    causeLines(worstFirst),
    run.thresholds.flatMap((outcome) => thresholdLines(outcome, stored, run.kind)),
    [verdict.answer ?? [], `${verdict.word}: ${verdict.sentence}`, `Report: ${report}`].flat().map(printable),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
