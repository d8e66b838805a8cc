import { chromiumPlayers } from '../browser/chromium-players.ts';
import { proxyLinks } from '../browser/proxy-links.ts';
import { seatHere, serveHere } from './parts.ts';
import type { ForeignStage } from './stage.ts';

/** Throws `InputError` if there is no browser. */
export function browserScore(): Promise<number> {
  const players = chromiumPlayers();
  return players.score().finally(players.close);
}

/** Nothing runs between its matches. */
export async function localForeignStage(): Promise<ForeignStage> {
  return {
    score: await browserScore(),
    patience: 1,
    links: proxyLinks(),
    serve: async (request) => serveHere(request, '127.0.0.1', 1),
    seat: async (requests) => seatHere(requests),
    close: async () => {},
  };
}
