import { greatest, maxIndex, min } from 'd3-array';
import type { Span } from '../../clients/internal.ts';
import { stepLength } from '../../engine/internal.ts';
import { formatFigure, type Moment } from '../../reports/index.ts';
import type { SortedMatch } from './measure-player.ts';
import { during, isIn } from './player-events.ts';
import { STALENESS_GRID } from './staleness.ts';
import type { PlayerHistory } from './timeline.ts';

export type MatchMoment = Omit<Moment, 'match'>;

/** Above any span of time, and still a number in JSON. */
export const DESYNC_SEVERITY = Number.MAX_SAFE_INTEGER;

/** A player's deepest rollback, longest-lived cancelled command and stalest view. Severity is ms of a wrong view. */
export function badMoments(history: PlayerHistory, player: number, step: number): MatchMoment[] {
  const { measured, events, ledger, staleness } = history;
  const moments: MatchMoment[] = [];
  const add = (at: number, severity: number, what: string): void => {
    if (severity > 0) moments.push({ player, at: Math.round(at), what, severity: Math.ceil(severity) });
  };

  const rewind = greatest(during(measured, events.rewind), ({ depth }) => depth);
  if (rewind) add(rewind.at, rewind.depth * step, `a rollback of ${formatFigure(rewind.depth, 'steps')}`);

  const cancellations = ledger.lines.filter(({ outcome }) => outcome === 'cancelled');
  const cancelled = greatest(cancellations, ({ at, command }) => at - command.scheduledAt);
  if (cancelled) {
    const { scheduledAt, command } = cancelled.command;
    const waited = cancelled.at - scheduledAt;
    add(
      cancelled.at - step,
      waited,
      `a ${command} command, about to be cancelled ${formatFigure(waited, 'ms')} after it was given`,
    );
  }

  if (staleness?.length) {
    const stalest = maxIndex(staleness);
    const age = staleness[stalest];
    add(measured.from + stalest * STALENESS_GRID, age, `a view that was ${formatFigure(age, 'ms')} stale`);
  }
  return moments;
}

/** The last moment before the largest correction on any screen. */
function largestCorrection({ plan, events }: SortedMatch): Omit<MatchMoment, 'severity'> | undefined {
  let largest: { player: number; since: Span; distance: number } | undefined;
  events.forEach(({ frame }, player) => {
    frame.forEach(({ at, corrections }, index) => {
      if (!corrections || !isIn(plan.players[player].client.measured, at)) return;
      const distance = corrections.reduce((most, other) => Math.max(most, other), 0);
      if (largest && distance <= largest.distance) return;
      largest = { player, since: { from: frame[index - 1]?.at ?? at, to: at + 1e-6 }, distance };
    });
  });
  if (!largest) return undefined;
  const { player, since, distance } = largest;
  const rollbacks = during(since, events[player].wave).filter(({ rewound }) => rewound);
  const began = min(rollbacks, ({ at, duration }) => at - duration) ?? since.from;
  const what = `a rollback that was about to move an entity by ${formatFigure(distance, 'units')}`;
  return { player, at: Math.round(began - stepLength(plan.settings)), what };
}

/** A match is as bad as its longest wrong view, and is best seen before its largest correction, if the game has positions. */
export function worstMoment(match: SortedMatch, moments: readonly MatchMoment[]): MatchMoment | null {
  const longest = greatest(moments, ({ severity }) => severity);
  return longest ? { ...longest, ...largestCorrection(match) } : null;
}
