import {
  type Cell,
  type CellComparison,
  type Comparison,
  cellLabel,
  counted,
  figureText,
  hostWasSlower,
  type Results,
  reproduceCommand,
  type ThresholdOutcome,
} from '../../../reports/index.ts';
import { decisive } from '../../compare/compare-runs.ts';
import { describeEvidence } from '../../compare/describe.ts';
import { printable } from '../../printable.ts';
import type { GateResult } from './gate.ts';

const MOST_LISTED = 20;

function listed<Item>(items: readonly Item[], linesOf: (item: Item) => string[]): string[] {
  const more = items.length - MOST_LISTED;
  return [...items.slice(0, MOST_LISTED).flatMap(linesOf), ...(more > 0 ? [`  … and ${more} more`] : [])];
}

function statusLines(results: Results): string[] {
  const { cells, plannedCells, shard } = results;
  const broken = cells.filter(({ status }) => status !== 'ok');
  const slow = cells.filter((cell) => cell.status === 'ok' && hostWasSlower(cell)).length;
  return [
    `${cells.length - broken.length - slow} of ${counted(plannedCells, 'cell')} ran as asked.`,
    ...(shard && shard.count > 1
      ? ['  They are one shard of the matrix. Join all with `zerolag merge`, and judge that.']
      : []),
    ...listed(broken, (cell) => [
      `  ${cell.status}: ${cellLabel(cell)}`,
      ...cell.reasons.flatMap((reason) => reason.split('\n')).map((line) => `    ${line}`),
      `    $ ${reproduceCommand(results, cell)}`,
    ]),
  ];
}

function thresholdLines(threshold: ThresholdOutcome, results: Results, cells: ReadonlyMap<string, Cell>): string[] {
  const { expect, where, outcome, matched, misses, metric, warning } = threshold;
  const scope = cellLabel({ id: '', params: where });
  const word = { passed: 'holds', failed: 'FAILS', noData: 'has no data' }[outcome];
  const extent = matched === 0 ? 'it matches no cell' : `${misses.length || matched} of ${counted(matched, 'cell')}`;
  const failedFirst = misses.toSorted((a, b) => Number(a.value === null) - Number(b.value === null));
  return [
    `${expect}${scope && ` where ${scope}`} ${word} (${extent})`,
    ...(warning ? [`  Warning: ${warning}`] : []),
    ...listed(failedFirst, ({ cell: id, value }) => [
      `  ${cellLabel(cells.get(id) ?? { id, params: {} })}: ${figureText(metric, value)}`,
      `    $ ${reproduceCommand(results, { id })}`,
    ]),
  ];
}

function changeLines(cell: CellComparison): string[] {
  const changes = decisive(cell.changes).filter(({ verdict }) => verdict !== 'same');
  return [
    `  ${cellLabel(cell)}`,
    ...changes
      .toSorted((a, b) => b.severity - a.severity)
      .map((change) => `    ${change.verdict}: ${describeEvidence(change)}`),
    ...(cell.verdict === 'better' ? [] : [`    $ ${cell.reproduce}`]),
  ];
}

function comparisonLines({ summary, baselineName, underTest, cells, unpaired, verdict }: Comparison): string[] {
  const changed = (['worse', 'inconclusive', 'better'] as const).flatMap((such) =>
    cells.filter((cell) => cell.verdict === such),
  );
  const unclear = cells.some(({ changes }) =>
    decisive(changes).some((c) => c.verdict === 'inconclusive' && c.difference !== null),
  );
  return [
    summary,
    `  The baseline is ${baselineName}.`,
    ...(underTest.length > 0 ? [`  Under test: ${underTest.join('; ')}`] : []),
    ...listed(changed, changeLines),
    ...listed(unpaired, (cell) => [`  ${cellLabel(cell)}: ${cell.reason}`]),
    ...(unclear && verdict === 'inconclusive' ? ['  More repeats narrow the intervals; --tolerance allows more.'] : []),
  ];
}

/** For a terminal. Every failure comes with the command that reproduces it. */
export function formatGate({ verdict, results, comparison }: GateResult): string {
  const cells = new Map(results.cells.map((cell) => [cell.id, cell]));
  const thresholds = results.thresholds.flatMap((threshold) => thresholdLines(threshold, results, cells));
  const none = comparison ? [] : ['The run has no thresholds, so only its validity was judged. Add one with --expect.'];
  const blocks = [
    statusLines(results),
    thresholds.length > 0 ? thresholds : none,
    comparison ? comparisonLines(comparison) : [],
    [
      ...(verdict.answer ? [verdict.answer] : []),
      `${verdict.word}: ${verdict.sentence}`,
      `${verdict.word.toUpperCase()}: ${results.name}`,
    ],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.map(printable).join('\n') : [])).join('\n\n');
}
