import type { Cell, Metrics } from './cell.ts';
import { eventsOf, eventText } from './events.ts';

/** In ms: release 0.1 sampled staleness this often, for as long as a screen reported. */
const STALENESS_GRID = 7;

/**
 * Release 0.1 did not store how much of a match was played, and took a cell for valid whose game was over before its
 * event. The count of staleness samples tells both, to the second.
 */
export function withPlayedShare(cell: Cell): Cell {
  const screens = cell.players.filter(({ metrics }) => metrics['staleness.count']).length;
  if ('playedShare' in cell.metrics || cell.status !== 'ok' || cell.runner === 'load' || screens === 0) return cell;
  const { duration } = cell.conditions;
  const playedIn = (metrics: Metrics, matches: number): number =>
    Math.min(duration, ((metrics['staleness.count'] ?? 0) * STALENESS_GRID) / (screens * matches));
  const playedShare = playedIn(cell.metrics, cell.matches.length) / duration;
  if (playedShare === 1) return cell;
  const shortest = Math.min(...cell.matches.map(({ metrics }) => playedIn(metrics, 1)));
  const missed = eventsOf(cell.conditions).find(({ from }) => from >= shortest - STALENESS_GRID);
  return {
    ...cell,
    metrics: { ...cell.metrics, playedShare: Number(playedShare.toFixed(3)) },
    ...(missed && {
      status: 'invalid',
      reasons: [`the game was over before an event could have its effect: ${eventText(missed)}`],
    }),
  };
}
