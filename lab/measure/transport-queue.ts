import { type Cell, isOnZeroLag } from '../../reports/index.ts';

/** In ms: more than timers and one resend can add. */
const UNREMARKABLE = 100;

/** A round trip far above the link's is a result, but would look like a link that missed its setting. */
export function queueWarnings(players: Cell['players'], settings: Cell['settings']): string[] {
  // On another netcode, the round trip is that of the lab's own echo.
  if (!isOnZeroLag(settings)) return [];
  return players.flatMap(({ metrics, link }, player) => {
    const roundTrip = metrics['link.rtt.p50'];
    if (roundTrip == null || link?.up.delayP50 == null || link.down.delayP50 == null) return [];
    const ofLink = link.up.delayP50 + link.down.delayP50;
    if (roundTrip <= 2 * ofLink + UNREMARKABLE) return [];
    const figures = `its link's round trip was ${Math.round(ofLink)} ms, but the game's ${Math.round(roundTrip)} ms`;
    return `player ${player}: ${figures}, so messages waited in the transport or on a busy thread`;
  });
}
