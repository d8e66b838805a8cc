import {
  Client,
  type CommandDeclarations,
  type Game,
  type MatchEvent,
  outputAsMessages,
  Simulator,
  type ToSimulator,
} from '../../engine/internal.ts';
import { DEFAULT_PATIENCE } from '../core/match.ts';
import { SessionHost } from './session-host.ts';
import type { RelayLocation, TransportName } from './transport.ts';

/** Waves give way to packets and timers after this many ms. */
const SLICE = 2;

export interface JoinOptions {
  readonly relay: RelayLocation;
  readonly token: string;
  /** Default: udp. */
  readonly transport?: TransportName;
  /** How long to keep trying to reconnect, in ms. Default: 60 s. */
  readonly patience?: number;
  onEvent?(event: MatchEvent): void;
}

export interface JoinedMatch<State, Commands extends CommandDeclarations> {
  /** Its times are those of `performance.now`. */
  readonly client: Client<State, Commands>;
  /** Resolves when the player has left in good order, or on `close`. Rejects if it is refused or lost, or the game throws. */
  readonly ended: Promise<void>;
  /** Changes to a new connection, as after a change of network. */
  reconnect(): Promise<void>;
  /** Disconnects at once. To leave in good order, call `client.session.leave()` and await `ended`. */
  close(): void;
}

/** Plays a match from Node, for bots and tests: waves share the thread, in short slices. */
export async function joinMatch<State, Commands extends CommandDeclarations>(
  game: Game<State, Commands>,
  { relay, token, transport = 'udp', patience = DEFAULT_PATIENCE, onEvent }: JoinOptions,
): Promise<JoinedMatch<State, Commands>> {
  let end: (cause?: unknown) => void = () => undefined;
  const ended = new Promise<void>((resolve, reject) => {
    end = (cause) => {
      host.close();
      if (cause) reject(cause);
      else resolve();
    };
  });
  // A caller may await it later than it rejects.
  ended.catch(() => undefined);
  const client: Client<State, Commands> = new Client(game, {
    token,
    send: (bytes) => host.send(bytes),
    toSimulator: slicedWaves(game as unknown as Game, () => client, end),
    onEvent(event) {
      onEvent?.(event);
      if (event.kind === 'closed') end(event.rejection && new Error(`the relay refused: ${event.rejection}`));
    },
  });
  const host = new SessionHost(client.session, { relay, transport, token, patience, onLost: end });
  await host.open();
  return { client, ended, reconnect: () => host.reopen(), close: () => end() };
}

function slicedWaves(
  game: Game,
  client: () => Pick<Client, 'handleSimulator'>,
  fail: (cause: unknown) => void,
): (message: ToSimulator) => void {
  let simulator: Simulator | undefined;
  let isQueued = false;
  const inbox: ToSimulator[] = [];
  const output = outputAsMessages((message) => client().handleSimulator(message));
  const take = (message: ToSimulator): void => {
    if (message.kind === 'start') {
      simulator = new Simulator(game, message.settings, output);
      client().handleSimulator({ kind: 'loaded' });
    } else simulator?.receive(message);
  };
  const work = (): void => {
    isQueued = false;
    try {
      inbox.splice(0).forEach(take);
      const until = performance.now() + SLICE;
      while (simulator && !isQueued && simulator.advance() !== 'idle') if (performance.now() > until) queue();
    } catch (error) {
      fail(error);
    }
  };
  const queue = (): void => {
    if (!isQueued) setImmediate(work);
    isQueued = true;
  };
  return (message) => {
    inbox.push(message);
    queue();
  };
}
