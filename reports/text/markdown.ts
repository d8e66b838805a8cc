import { markdownTable } from 'markdown-table';
import { AGREEMENT_COLUMNS, agreementTexts } from '../overview/agreement.ts';
import { headlineFigures } from '../overview/headline-figures.ts';
import { outcomeTable } from '../overview/outcomes.ts';
import { type Overview, overviewOf, type ReportInput } from '../overview/overview.ts';
import { figureLabel, figureText, isTrusted, spreadText, standingWord } from '../overview/row.ts';
import { counted, effectText, intervalText, thresholdScope } from '../overview/wording.ts';
import { causeText } from '../verdicts/causes.ts';
import type { Outcome } from '../verdicts/run-verdict.ts';
import { findingsReader } from './findings.ts';

// Every list is cut to its worst entries, so that the whole fits a pull request's comment.
const MAX_ENTRIES = 10;
const MAX_CELLS = 30;
const MAX_FINDINGS_PER_CELL = 3;

const MARKS: Record<Outcome, string> = { passed: '✅', failed: '❌', noVerdict: '⚠️', measured: 'ℹ️' };
const THRESHOLD_WORDS = { passed: 'holds', failed: '**broken**', noData: '**no data**' };

/** Keeps any text from becoming markup, a new block or a new column. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]|~#$]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replace(/<(?![ =])/g, '&lt;')
    .replace(/^ ?([>+=-])/, '\\$1')
    .replace(/^ ?(\d+)([.)] )/, '$1\\$2');
}

function codeBlock(code: string): string {
  const longest = Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}sh\n${code}\n${fence}`;
}

export function section(title: string, blocks: readonly string[], leftOut = 0): string[] {
  if (blocks.length === 0) return [];
  return [`### ${title}`, ...blocks, ...(leftOut > 0 ? [`…and ${leftOut.toLocaleString('en-US')} more.`] : [])];
}

export function table(header: string[], records: string[][]): string[] {
  return records.length > 0 ? [markdownTable([header, ...records], { alignDelimiters: false })] : [];
}

function caveats({ caveats }: Overview): string[] {
  const lines = caveats
    .slice(0, MAX_ENTRIES)
    .map(({ kind, count, text }) => `- **${kind}**${count > 0 ? ` (${counted(count, 'cell')})` : ''}: ${plain(text)}`);
  return section('Read with care', lines.length > 0 ? [lines.join('\n')] : [], caveats.length - MAX_ENTRIES);
}

function thresholds({ run }: Overview): string[] {
  const records = run.thresholds.map((threshold) => [
    plain(threshold.expect),
    plain(thresholdScope(threshold)),
    THRESHOLD_WORDS[threshold.outcome],
    `${threshold.matched - threshold.misses.length} of ${threshold.matched}`,
  ]);
  return section('Thresholds', table(['Threshold', 'Where', 'Outcome', 'Cells that pass'], records));
}

function changes({ baseline, rows }: Overview): string[] {
  if (!baseline) return [];
  const records = baseline.changes
    .slice(0, MAX_ENTRIES)
    .map((change) => [
      plain(rows[change.row].label),
      change.metric,
      change.verdict === 'worse' ? '**worse**' : change.verdict,
      ...[change.baseline, change.current].map((value) => figureText(change.metric, value)),
      effectText(change),
      intervalText(change),
    ]);
  const header = ['Cell', 'Metric', 'Verdict', 'Baseline', 'Now', 'Change', 'Interval'];
  const underTest = baseline.underTest.length > 0 ? [`Under test: ${plain(baseline.underTest.join('; '))}`] : [];
  const leftOut = baseline.changes.length + baseline.leftOut - MAX_ENTRIES;
  return section(
    'Against the baseline',
    [plain(`${baseline.summary} The baseline is ${baseline.name}.`), ...underTest, ...table(header, records)],
    leftOut,
  );
}

function faults({ ranking, rows }: Overview, { comparison }: ReportInput): string[] {
  const findingsOf = findingsReader(comparison);
  const faulty = ranking
    .map((index) => ({ row: rows[index], findings: Object.values(findingsOf(rows[index])).flat() }))
    .filter(({ findings }) => findings.length > 0);
  const blocks = faulty.slice(0, MAX_ENTRIES).flatMap(({ row, findings }) => [
    `#### ${plain(row.label)}`,
    findings
      .slice(0, MAX_FINDINGS_PER_CELL)
      .map((finding) => `- ${plain(finding)}`)
      .join('\n'),
    codeBlock(row.reproduce),
  ]);
  return section('To reproduce', blocks, faulty.length - MAX_ENTRIES);
}

function cells(overview: Overview): string[] {
  const { run, rows, ranking, playable } = overview;
  const figures = headlineFigures(overview);
  const shown = rows.length > MAX_CELLS ? ranking.slice(0, MAX_CELLS).map((index) => rows[index]) : rows;
  const records = shown.map((row) => [
    plain(row.label),
    row.standing === 'playable' ? standingWord(row, run.kind) : `**${standingWord(row, run.kind)}**`,
    ...figures.map((name) => (isTrusted(row) ? spreadText(row, name) : 'not valid')),
  ]);
  const blocks = [
    ...table(['Cell', 'Standing', ...figures.map(figureLabel)], records),
    ...(run.kind === 'load' ? [] : playable.map((needs) => plain(`To be playable, each player needs ${needs}.`))),
  ];
  return section(rows.length > MAX_CELLS ? 'The worst cells' : 'Cells', blocks, rows.length - MAX_CELLS);
}

function causes({ rows, ranking }: Overview): string[] {
  const unplayable = ranking.map((index) => rows[index]).filter((row) => row.causes.length > 0);
  const lines = unplayable
    .slice(0, MAX_ENTRIES)
    .map((row) => `- **${plain(row.label)}**: ${plain(row.causes.map(causeText).join(' '))}`);
  return section(
    'Why cells are unplayable',
    lines.length > 0 ? [lines.join('\n')] : [],
    unplayable.length - MAX_ENTRIES,
  );
}

function outcomes({ rows }: Overview): string[] {
  const { columns, lines } = outcomeTable(rows);
  const records = lines.slice(0, MAX_CELLS).map(({ row, fields }) => [plain(row.label), ...fields]);
  const blocks = table(['Cell', ...columns.map(plain)], records);
  return section('Outcomes, with intervals at 95%', blocks, lines.length - MAX_CELLS);
}

function agreement({ agreement }: Overview): string[] {
  const records = agreement.map((figure) => [figureLabel(figure.metric), ...agreementTexts(figure)]);
  return section("The simulator's error", table(['Metric', ...AGREEMENT_COLUMNS], records));
}

/** GitHub-flavoured Markdown, for a pull request or a job's summary. */
export function renderMarkdown(input: ReportInput): string {
  const overview = overviewOf(input);
  const { run, verdict, rows, matches } = overview;
  const facts = [
    run.game,
    run.runner,
    counted(rows.length, 'cell'),
    ...(matches ? [counted(matches, 'match', 'matches')] : []),
  ];
  const blocks = [
    `## ZeroLag Lab: ${plain(run.name)}`,
    ...(verdict.answer ? [`**${plain(verdict.answer)}**`] : []),
    `${MARKS[verdict.outcome]} **${verdict.word}:** ${plain(verdict.sentence)}`,
    plain(facts.join(' · ')),
    ...[caveats, thresholds, changes, cells, causes, outcomes, agreement].flatMap((render) => render(overview)),
    ...faults(overview, input),
  ];
  return `${blocks.join('\n\n')}\n`;
}
