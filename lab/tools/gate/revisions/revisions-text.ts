import { markdownTable } from 'markdown-table';
import { counted, formatFigure } from '../../../../reports/index.ts';
import { signed } from '../../../compare/describe.ts';
import { ExitCode } from '../../../exit.ts';
import { printable } from '../../../printable.ts';
import type { RevisionResult } from './gate-revisions.ts';
import type { WorkloadComparison } from './race.ts';

const HEADLINES: Readonly<Record<number, string>> = {
  [ExitCode.ok]: 'PASSED',
  [ExitCode.failed]: 'FAILED',
  [ExitCode.noVerdict]: 'NO VERDICT',
};

function table({ changes }: WorkloadComparison): string {
  const micros = (cost: number): string => `${formatFigure(cost, 'count')} µs`;
  const rows = changes.map(({ phase, base, current, relative, shareOf, interval, verdict }) => [
    ...[phase, micros(base), micros(current), signed(relative, 'share'), `the base's ${shareOf}`],
    ...[interval?.map((bound) => signed(bound, 'share')).join(' to ') ?? '', verdict],
  ]);
  return markdownTable([['CPU per step', 'base', 'now', 'change', 'as a share of', 'interval', 'verdict'], ...rows]);
}

function conclusion({ verdict, tolerance, workloads }: RevisionResult, base: string): string {
  if (workloads.length === 0) return `the game builds to the same code as at ${base}.`;
  const allowed = formatFigure(tolerance, 'share');
  return {
    worse: `the game costs over ${allowed} more CPU time than at ${base}.`,
    inconclusive: `time ran out with a rise of ${allowed} neither shown nor ruled out. Raise --budget or --tolerance.`,
    same: `the game costs at most ${allowed} more CPU time than at ${base}.`,
    better: `the game costs less CPU time than at ${base}.`,
  }[verdict];
}

/** `command` is the shell command that measures it again. */
export function formatRevisions(
  result: RevisionResult,
  base: string,
  command: string,
  format: 'text' | 'markdown',
): string {
  const blocks = result.workloads.flatMap((workload) => [
    [`${workload.label}, ${counted(workload.rounds, 'round')}`, ...workload.notes].map(printable).join('\n'),
    ...(workload.rounds > 0 ? [table(workload)] : []),
  ]);
  const ending = `${HEADLINES[result.exitCode]}: ${conclusion(result, base)}`;
  const text = [...blocks, result.passed ? ending : `${ending}\n$ ${command}`].join('\n\n');
  // As a code block, in which a user's names stay text.
  return format === 'markdown' ? text.replace(/^/gm, '    ') : text;
}
