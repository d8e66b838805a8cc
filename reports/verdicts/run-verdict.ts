import { min } from 'd3-array';
import type { Axis } from '../overview/axes.ts';
import type { RunHeader } from '../overview/overview.ts';
import { figureIn, figureText, type Row } from '../overview/row.ts';
import { cellsOf, counted, listed } from '../overview/wording.ts';
import type { Comparison, ThresholdOutcome } from '../results/index.ts';
import { answerOf } from './answer.ts';

/** `measured`: all ran, but there was neither a threshold nor a baseline to pass. */
export type Outcome = 'passed' | 'failed' | 'noVerdict' | 'measured';

/** What a run is called, wherever it is shown. */
export interface Verdict {
  readonly outcome: Outcome;
  readonly word: string;
  /** It follows `word` and a colon. */
  readonly sentence: string;
  /** Where the game is playable, in a sentence of its own. Null if no cell could be judged. */
  readonly answer: string | null;
}

interface Judged {
  readonly run: RunHeader;
  readonly axes: readonly Axis[];
  readonly rows: readonly Row[];
  readonly comparison: Comparison | undefined;
  readonly needsWhole: boolean;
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
  return `${expect} is broken in ${where} (${metric} ${values.length > 1 ? 'reaches' : 'is'} ${figureText(metric, worst)})`;
}

function failures({ run, rows }: Judged): string[] {
  const desyncs = countOf(rows, (row) => row.status === 'desync');
  const worse = countOf(rows, (row) => row.change === 'worse');
  const broken = run.thresholds.filter(({ outcome }) => outcome === 'failed');
  return [
    desyncs > 0 && `${cellsOf(desyncs, rows.length)} desynced`,
    broken.length > 0 && brokenClause(broken, rows.length),
    worse > 0 && `${cellsOf(worse, rows.length)} did worse than the baseline`,
  ].filter((clause) => clause !== false);
}

function gaps({ run, rows, comparison, needsWhole }: Judged): string[] {
  const planned = Math.max(run.plannedCells, rows.length);
  const failed = countOf(rows, (row) => row.status === 'failed');
  const invalid = countOf(rows, (row) => row.status === 'invalid');
  const unclear = countOf(rows, (row) => row.change === 'inconclusive');
  const starved = run.thresholds.filter(({ outcome }) => outcome === 'noData').length;
  const unpaired = comparison?.unpaired.length ?? 0;
  const { shard } = run;
  const found = [
    needsWhole && shard !== null && shard.count > 1 && `it is only shard ${shard.index} of ${shard.count}`,
    // With more shards than cells, some are empty by design.
    planned === 0 && (needsWhole || !shard) && 'the run holds no cell',
    rows.length < planned && `${cellsOf(planned - rows.length, planned)} did not run`,
    failed > 0 && `${cellsOf(failed, planned)} failed to finish`,
    invalid > 0 && `${cellsOf(invalid, planned)} ${invalid === 1 ? 'is' : 'are'} invalid`,
    starved > 0 && `${counted(starved, 'threshold lacks', 'thresholds lack')} data`,
    unpaired > 0 && `${counted(unpaired, 'cell')} could not be compared with the baseline`,
    unclear > 0 && `the comparison is inconclusive in ${cellsOf(unclear, rows.length)}`,
  ].filter((clause) => clause !== false);
  return found.length === 0 && comparison?.verdict === 'inconclusive'
    ? ['the baseline lacks some of its cells']
    : found;
}

function successes({ run, rows, comparison }: Judged): string[] {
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

function unplayableClause({ run, rows }: Judged): string | null {
  const count = run.kind === 'load' ? 0 : countOf(rows, (row) => row.standing === 'unplayable');
  return count > 0 ? `${cellsOf(count, rows.length)} ${count === 1 ? 'is' : 'are'} unplayable` : null;
}

/** What keeps valid cells from having run just as they were asked to, or from showing all that they seem to. */
function reservations({ run, rows }: Judged): string[] {
  const slow = countOf(rows, (row) => row.hostWasSlower);
  const played = rows.map((row) => figureIn(row, 'playedShare') ?? 1).filter((share) => share < 1);
  const least = `${played.length > 1 ? 'as little as ' : ''}${figureText('playedShare', min(played))}`;
  const thin = run.thresholds.filter(({ warning }) => warning).length;
  return [
    slow > 0 && `${cellsOf(slow, rows.length)} ran on a host slower than the device asked for`,
    played.length > 0 &&
      `in ${cellsOf(played.length, rows.length)} the game was over early, after ${least} of the time`,
    thin > 0 && `${counted(thin, 'threshold rests', 'thresholds rest')} on too few samples`,
  ].filter((clause) => clause !== false);
}

function outcomeOf(judged: Judged): [Outcome, string] {
  const { rows } = judged;
  const [failed, missing, held] = [failures(judged), gaps(judged), successes(judged)];
  const doubts = reservations(judged);
  const besides = doubts.length > 0 ? `; ${listed(doubts)}` : '';
  if (failed.length > 0) return ['failed', listed([...failed, ...missing.slice(0, 1)]) + besides];
  if (missing.length > 0) return ['noVerdict', listed(missing) + besides];
  if (rows.length === 0) return ['measured', 'this shard has no cell'];
  const unplayable = unplayableClause(judged);
  const all = unplayable && rows.length === 1 ? 'it' : cellsOf(rows.length, rows.length);
  const ending = besides || `; ${all} ran as asked`;
  if (held.length > 0) return ['passed', `${listed(held)}${unplayable ? `, but ${unplayable}` : ''}${ending}`];
  return ['measured', `no threshold was set${unplayable ? `, and ${unplayable}` : ''}${ending}`];
}

/** A failure outranks a gap in the data: it would stand whatever the missing cells showed. */
export function verdictOf(judged: Judged): Verdict {
  const [outcome, clauses] = outcomeOf(judged);
  const answer = answerOf(judged.run, judged.axes, judged.rows);
  return { outcome, word: WORDS[outcome], sentence: `${clauses}.`, answer };
}
