import type { Cell, Results, Status, ThresholdOutcome } from '../../reports/index.ts';
import { ExitCode } from '../exit.ts';
import { appliesTo, figureIn, parseExpectation, type Threshold } from '../plan/experiment/threshold.ts';

/** Goes through the cells once. No data is never a pass. Throws `SettingError` on a threshold that cannot be read. */
export function judgeThresholds(thresholds: readonly Threshold[], cells: Iterable<Cell>): ThresholdOutcome[] {
  const tallies = thresholds.map((threshold) => ({
    threshold,
    expectation: parseExpectation(threshold.expect),
    matched: 0,
    misses: [] as ThresholdOutcome['misses'],
  }));
  for (const cell of cells) {
    for (const tally of tallies.filter(({ threshold }) => appliesTo(threshold, cell.params))) {
      const value = figureIn(cell, tally.expectation);
      tally.matched++;
      if (value === null || !tally.expectation.holds(value)) tally.misses.push({ cell: cell.id, value });
    }
  }
  return tallies.map(({ threshold: { expect, where }, expectation, matched, misses }) => {
    const failed = misses.some(({ value }) => value !== null);
    const outcome = failed ? 'failed' : matched === 0 || misses.length > 0 ? 'noData' : 'passed';
    return { expect, where, metric: expectation.figure.name, outcome, matched, misses };
  });
}

/** A failure outranks a gap in the data: it would stand whatever the missing cells showed. */
export function exitCodeOf(
  run: Pick<Results, 'thresholds' | 'plannedCells'> & { readonly cells: Iterable<{ readonly status: Status }> },
): ExitCode {
  const statuses = Array.from(run.cells, ({ status }) => status);
  const outcomes = run.thresholds.map(({ outcome }) => outcome);
  if (outcomes.includes('failed') || statuses.includes('desync')) return ExitCode.failed;
  const whole = statuses.length >= run.plannedCells && statuses.every((status) => status === 'ok');
  return whole && !outcomes.includes('noData') ? ExitCode.ok : ExitCode.noVerdict;
}
