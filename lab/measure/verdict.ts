import type { Results, Status } from '../../reports/index.ts';
import { ExitCode } from '../exit.ts';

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
