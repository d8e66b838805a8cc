import type { CommandDeclarations, Game, GameOptions, ToSimulator } from '../../engine/internal.ts';
import {
  asPlayer,
  asSpectator,
  enter,
  type JoinOptions,
  type Match,
  type Spectator,
  type Waves,
} from '../core/match.ts';
import { Pump } from '../core/pump.ts';
import { type Connection, type Routes, routeOf, routesFor } from '../core/transport.ts';
import type { RelayLocation, TransportName, TransportOptions } from './transport.ts';
import { openUdp } from './udp.ts';
import { openWebSocket } from './websocket.ts';

export interface ConnectOptions<Commands extends CommandDeclarations = CommandDeclarations>
  extends JoinOptions<Commands> {
  readonly relay: RelayLocation;
  /** `udp` by default. `auto` is WebRTC, and WebSocket where that does not open. */
  readonly transport?: TransportName | 'auto';
}

/** Joins a match, and resolves once the relay has named the player. Waves share this thread, in short turns. */
export async function connect<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Match<State, Commands>> {
  const waves = wavesHere(game as unknown as Game);
  return enter(game as unknown as Game<State, Commands>, routesTo(options), waves, options, asPlayer);
}

/** As `connect`, with a spectator's token. */
export async function spectate<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Spectator<State>> {
  const waves = wavesHere(game as unknown as Game);
  return enter(game as unknown as Game<State, Commands>, routesTo(options), waves, options, asSpectator);
}

export function routesTo({ relay, token, transport = 'udp' }: Omit<ConnectOptions, 'onEvent'>): Routes {
  return routesFor(transport, (name) =>
    routeOf(name, ({ onPacket, onLost }, signal) =>
      openTransport(name, { relay, token, signal, onPacket, onClose: onLost }),
    ),
  );
}

export async function openTransport(name: TransportName, options: TransportOptions): Promise<Connection> {
  if (name === 'udp') return openUdp(options);
  if (name === 'websocket') return openWebSocket(options);
  if (name !== 'webrtc') throw new TypeError(`transport must be udp, websocket, webrtc or auto, not ${name}`);
  // The native library starts threads, which the other transports can do without.
  const { openWebRtc } = await import('./webrtc.ts');
  return openWebRtc(options);
}

export function wavesHere(game: Game): Waves {
  return ({ onOutputs, onFailed }) => {
    const pump = new Pump(game, { now: () => performance.now() });
    const inbox: ToSimulator[] = [];
    let next: NodeJS.Immediate | undefined;
    let isClosed = false;
    const queue = (): void => {
      if (!isClosed) next ??= setImmediate(turn);
    };
    const turn = (): void => {
      next = undefined;
      try {
        for (const input of inbox.splice(0)) pump.receive(input);
        if (pump.turn()) queue();
        onOutputs(pump.outputs.splice(0));
      } catch (error) {
        onFailed(error as Error);
      }
    };
    return {
      post(input) {
        inbox.push(input);
        queue();
      },
      close() {
        isClosed = true;
        clearImmediate(next);
        pump.release();
      },
    };
  };
}
