import type { Comparison, ThresholdOutcome } from '../results/index.ts';
import type { RunHeader } from './overview.ts';
import { figureText, type Row } from './row.ts';
import { cellsOf, counted, listed } from './wording.ts';

/** `measured`: all ran, but there was neither a threshold nor a baseline to pass. */
export type Outcome = 'passed' | 'failed' | 'noVerdict' | 'measured';

export interface Verdict {
  readonly outcome: Outcome;
  readonly word: string;
  readonly sentence: string;
}

const WORDS: Record<Outcome, string> = {
  passed: 'Passed',
  failed: 'Failed',
  noVerdict: 'No verdict',
  measured: 'Measured',
};

function countOf(rows: readonly Row[], test: (row: Row) => boolean): number {
  return rows.filter(test).length;
}

function brokenClause(broken: readonly ThresholdOutcome[], total: number): string {
  const misses = broken.flatMap((threshold) => threshold.misses).filter(({ value }) => value !== null);
  const where = cellsOf(new Set(misses.map(({ cell }) => cell)).size, total);
  if (broken.length > 1) return `${broken.length} thresholds are broken in ${where}`;
  const [{ expect, metric }] = broken;
  const values = misses.map(({ value }) => value ?? 0).sort((a, b) => a - b);
  const worst = values.at(expect.includes('>') ? 0 : -1);
  return `${expect} is broken in ${where} (${values.length > 1 ? 'at worst ' : ''}${figureText(metric, worst)})`;
}

function failures(run: RunHeader, rows: readonly Row[]): string[] {
  const desyncs = countOf(rows, (row) => row.status === 'desync');
  const worse = countOf(rows, (row) => row.change === 'worse');
  const broken = run.thresholds.filter(({ outcome }) => outcome === 'failed');
  return [
    desyncs > 0 && `${cellsOf(desyncs, rows.length)} desynced`,
    broken.length > 0 && brokenClause(broken, rows.length),
    worse > 0 && `${cellsOf(worse, rows.length)} did worse than the baseline`,
  ].filter((clause) => clause !== false);
}

function gaps(run: RunHeader, rows: readonly Row[], comparison: Comparison | undefined): string[] {
  const planned = Math.max(run.plannedCells, rows.length);
  const failed = countOf(rows, (row) => row.status === 'failed');
  const invalid = countOf(rows, (row) => row.status === 'invalid');
  const unclear = countOf(rows, (row) => row.change === 'inconclusive');
  const starved = run.thresholds.filter(({ outcome }) => outcome === 'noData').length;
  const unpaired = comparison?.unpaired.length ?? 0;
  return [
    planned === 0 && 'the run holds no cell',
    rows.length < planned && `${cellsOf(planned - rows.length, planned)} did not run`,
    failed > 0 && `${cellsOf(failed, planned)} failed to finish`,
    invalid > 0 && `${cellsOf(invalid, planned)} ${invalid === 1 ? 'is' : 'are'} invalid`,
    starved > 0 && `${counted(starved, 'threshold lacks', 'thresholds lack')} data`,
    unpaired > 0 && `${counted(unpaired, 'cell')} could not be compared with the baseline`,
    unclear > 0 && `the comparison is inconclusive in ${cellsOf(unclear, rows.length)}`,
  ].filter((clause) => clause !== false);
}

function successes(run: RunHeader, rows: readonly Row[], comparison: Comparison | undefined): string[] {
  const count = run.thresholds.length;
  const held =
    count === 1 ? `${run.thresholds[0].expect} holds` : `${count === 2 ? 'both' : `all ${count}`} thresholds hold`;
  const better = countOf(rows, (row) => row.change === 'better');
  return [
    count > 0 && held,
    comparison !== undefined && 'nothing is worse than in the baseline',
    better > 0 && `${cellsOf(better, rows.length)} did better`,
  ].filter((clause) => clause !== false);
}

function measuredClause(run: RunHeader, rows: readonly Row[]): string {
  const playable = countOf(rows, (row) => row.standing === 'playable');
  if (run.kind === 'load' || rows.every((row) => row.standing === 'unjudged')) return 'no threshold was set';
  const subject = playable === 0 ? 'none' : playable === rows.length ? (playable === 1 ? 'it' : 'all') : playable;
  return `${subject} ${playable <= 1 ? 'is' : 'are'} playable by the default limits`;
}

function verdict(outcome: Outcome, clauses: readonly string[]): Verdict {
  return { outcome, word: WORDS[outcome], sentence: `${listed(clauses)}.` };
}

/** The run in one sentence, which follows `word` and a colon. A failure outranks a gap, as in the exit code. */
export function verdictOf(run: RunHeader, rows: readonly Row[], comparison: Comparison | undefined): Verdict {
  const failed = failures(run, rows);
  const missing = gaps(run, rows, comparison);
  if (failed.length > 0) return verdict('failed', [...failed, ...missing.slice(0, 1)]);
  if (missing.length > 0) return verdict('noVerdict', missing);
  const ran = `${cellsOf(rows.length, rows.length)} ran as asked`;
  const held = successes(run, rows, comparison);
  return held.length > 0 ? verdict('passed', [ran, ...held]) : verdict('measured', [ran, measuredClause(run, rows)]);
}
