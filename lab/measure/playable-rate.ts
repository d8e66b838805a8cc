import { type Condition, judgePlayer, type Playability } from '../../reports/index.ts';
import type { MatchMeasurement } from './measure-match.ts';
import { metricsOf, type Tally } from './tally.ts';

/** Each seat's standing in one match. A match that broke is playable for nobody, and an invalid one says nothing. */
export function judgeSeats(
  { status, players }: MatchMeasurement,
  playable: readonly Condition[] | null,
): Playability[] {
  if (status !== 'ok')
    return players.map(() => ({ standing: status === 'invalid' ? 'unjudged' : 'unplayable', misses: [] }));
  const figures = players.map(({ tally }) => metricsOf(tally));
  return players.map((_, seat) => judgePlayer(figures, seat, playable));
}

/** Whether all of these players met `playable`. Null if none is known to miss it, and one could not be judged. */
export function allMet(players: readonly Playability[]): boolean | null {
  if (players.some(({ standing }) => standing === 'unplayable')) return false;
  return players.every(({ standing }) => standing === 'playable') || null;
}

/** One match's tally of some players, with its part of `playableRate`. That is no sum of the players' parts. */
export function withPlayableRate(tally: Tally, players: readonly Playability[]): Tally {
  const met = allMet(players);
  return { ...tally, scalars: { ...tally.scalars, playableRate: met === null ? [0, 0] : [Number(met), 1] } };
}
