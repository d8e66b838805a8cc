import type { CommandDeclarations, Game, GameOptions } from '../../engine/index.ts';
import {
  asPlayer,
  asSpectator,
  type DrivenMatch,
  enter,
  type JoinOptions,
  type Match,
  type Spectator,
} from '../core/match.ts';
import { type Routes, routeOf, routesFor, type Transport } from '../core/transport.ts';
import { httpSignalling, webRtcTransport, webSocketTransport } from './transports.ts';
import { wavesIn } from './worker.ts';

export interface ConnectOptions<Commands extends CommandDeclarations = CommandDeclarations>
  extends JoinOptions<Commands> {
  /** The URL of the relay's port for players, such as `https://relay.example.com`. */
  readonly relay: string | URL;
  /** A new Worker whose script calls `hostSimulator` with the same game. It is ended with the match. */
  readonly worker: Worker;
  /** `webrtc` by default. `auto` is WebRTC, and WebSocket where that does not open. */
  readonly transport?: 'webrtc' | 'websocket' | 'auto' | Transport;
}

/** Joins a match, and resolves once the relay has named the player. A lost connection is opened again by itself. */
export function connect<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Match<State, Commands>> {
  return enterFromPage(game as unknown as Game<State, Commands>, options, asPlayer);
}

/** As `connect`, with a spectator's token. */
export function spectate<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Spectator<State>> {
  return enterFromPage(game as unknown as Game<State, Commands>, options, asSpectator);
}

async function enterFromPage<State, Commands extends CommandDeclarations, End>(
  game: Game<State, Commands>,
  options: ConnectOptions<Commands>,
  endOf: (driven: DrivenMatch<State, Commands>) => End,
): Promise<End> {
  try {
    return await enter(game, routesOf(options), wavesIn(options.worker), options, endOf);
  } catch (error) {
    options.worker.terminate();
    throw error;
  }
}

function routesOf({ transport = 'webrtc', relay, token }: Omit<ConnectOptions, 'onEvent'>): Routes {
  if (typeof transport === 'function') return [routeOf('custom', transport)];
  return routesFor(transport, (name) => {
    if (name === 'webrtc') return routeOf(name, webRtcTransport(httpSignalling(relay, token)));
    if (name === 'websocket') return routeOf(name, webSocketTransport(relay));
    throw new TypeError(`transport must be webrtc, websocket or auto, not ${name}`);
  });
}
