import { spawnPart } from './part-process.ts';
import type { PlayersProcess } from './players-process.ts';
import type { ServerProcess } from './server-process.ts';
import type { RunningServer, SeatedPlayers, SeatRequest, ServerRequest } from './stage.ts';

/** In ms, before the stage's patience. */
export const SERVER_START_LIMIT = 60_000;

export const SERVER_METHODS = ['start', 'finish', 'failure'] as const;
export const PLAYERS_METHODS = ['join', 'start', 'stop', 'finish', 'failure'] as const;

/** The game's server on this machine. Links reach it at `host`. */
export function serveHere(request: ServerRequest, host: string, patience: number): RunningServer {
  const { part, close } = spawnPart<ServerProcess>('server-process', ['open', ...SERVER_METHODS]);
  return { ...part, ready: () => part.open(request, host, patience * SERVER_START_LIMIT), close };
}

/** The players' pages, in a new browser on this machine. */
export function seatHere(requests: readonly SeatRequest[]): SeatedPlayers {
  const { part, close } = spawnPart<PlayersProcess>('players-process', ['open', ...PLAYERS_METHODS]);
  return { ...part, ready: () => part.open(requests), close };
}
