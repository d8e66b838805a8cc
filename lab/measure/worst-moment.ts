import { greatest, maxIndex } from 'd3-array';
import { formatFigure, type Moment } from '../../reports/index.ts';
import { during } from './player-events.ts';
import { STALENESS_GRID } from './staleness.ts';
import type { PlayerHistory } from './timeline.ts';

export type MatchMoment = Omit<Moment, 'match'>;

/** Above any span of time, and still a number in JSON. */
export const DESYNC_SEVERITY = Number.MAX_SAFE_INTEGER;

/** A player's deepest rollback, longest-lived cancelled command and stalest view. Severity is ms of a wrong view. */
export function badMoments(history: PlayerHistory, player: number, stepLength: number): MatchMoment[] {
  const { measured, events, ledger, staleness } = history;
  const moments: MatchMoment[] = [];
  const add = (at: number, severity: number, what: string): void => {
    if (severity > 0) moments.push({ player, at: Math.round(at), what, severity: Math.ceil(severity) });
  };

  const rewind = greatest(during(measured, events.rewind), ({ depth }) => depth);
  if (rewind) add(rewind.at, rewind.depth * stepLength, `a rollback of ${formatFigure(rewind.depth, 'steps')}`);

  const cancellations = ledger.lines.filter(({ outcome }) => outcome === 'cancelled');
  const cancelled = greatest(cancellations, ({ at, command }) => at - command.scheduledAt);
  if (cancelled) {
    const { scheduledAt, command } = cancelled.command;
    const waited = cancelled.at - scheduledAt;
    add(scheduledAt, waited, `a ${command} command that was cancelled ${formatFigure(waited, 'ms')} later`);
  }

  if (staleness?.length) {
    const stalest = maxIndex(staleness);
    const age = staleness[stalest];
    add(measured.from + stalest * STALENESS_GRID, age, `a view that was ${formatFigure(age, 'ms')} stale`);
  }
  return moments;
}
