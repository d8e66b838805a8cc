import type {
  ArgsOf,
  Command,
  CommandDeclarations,
  ConnectionStatus,
  Effect,
  Game,
  MatchSettings,
  Scene,
} from '../../engine/index.ts';
import { type Client, CommandCodecs, type MatchEvent as EngineEvent } from '../../engine/internal.ts';

/** Later releases may add kinds. */
export type MatchEvent<Commands extends CommandDeclarations = CommandDeclarations> =
  /** All players are there, and step 0 is a moment away. From now on commands are taken. */
  | { kind: 'started' }
  /** What the game's step emitted: first predicted, then confirmed or revoked. */
  | { kind: 'effect'; effect: Effect }
  /** What became of one of the player's own commands. `dropped` is a state update that was lost or superseded. */
  | { kind: 'verdict'; command: Command<Commands>; verdict: 'onTime' | 'deferred' | 'cancelled' | 'dropped' }
  /** Two simulations of this match differ at this step: the game is not deterministic. */
  | { kind: 'desync'; step: number };

/** One player's end of a match. */
export interface Match<State, Commands extends CommandDeclarations> {
  readonly player: number;
  readonly settings: MatchSettings;
  readonly status: ConnectionStatus;
  /** The smoothed round trip to the relay, in ms. */
  readonly rtt: number;
  /** Sends a command, and shows it on the next frame. False if the match is not on. */
  issue<Name extends keyof Commands & string>(name: Name, args: ArgsOf<Commands[Name]>): boolean;
  /** Brings the view to this moment and returns what to draw. Call it once a frame. */
  frame(): Scene<State>;
  /** Leaves in good order: `ended` settles once each command has its verdict. */
  leave(): void;
  /** Lets go of the connection and the simulator at once. The player may come back with the same token. */
  close(): void;
  /** Resolves when the player is out of the match: to null in good order, else to what went wrong. */
  readonly ended: Promise<Error | null>;
}

export const DEFAULT_PATIENCE = 60_000;
/** A stream that is dead at the other end can look open for minutes, so this many ms of silence open another. */
export const SILENCE_BEFORE_REOPENING = 10_000;

/** The game's face of a client that the relay has welcomed. */
export function matchOf<State, Commands extends CommandDeclarations>(
  client: Client<State, Commands>,
  host: Pick<Match<State, Commands>, 'close' | 'ended'>,
): Match<State, Commands> {
  const { player, settings, view, session } = client;
  if (player === undefined || !settings || !view) throw new Error('the relay has not welcomed the player');
  let isEnded = false;
  const ended = host.ended.finally(() => {
    isEnded = true;
  });
  return {
    player,
    settings,
    ended,
    get status() {
      return client.status(performance.now());
    },
    get rtt() {
      return session.rtt;
    },
    issue: (name, args) => !isEnded && client.issue(name, args, performance.now()) !== undefined,
    frame() {
      const now = performance.now();
      client.frame(now);
      return { state: view.state, player, status: client.status(now), offsetOf: (id) => view.offsetOf(id) };
    },
    leave: () => session.leave(),
    close() {
      isEnded = true;
      host.close();
    },
  };
}

/** Passes on those of the engine's events that concern a game. The rest are the protocol's, and may change with it. */
export function eventsForGame<Commands extends CommandDeclarations>(
  game: Game,
  onEvent: (event: MatchEvent<Commands>) => void = () => undefined,
): (event: EngineEvent) => void {
  const codecs = new CommandCodecs(game);
  // The game's handler may issue commands or throw, so it runs once the session is through.
  const tell = (event: MatchEvent<Commands>): void => queueMicrotask(() => onEvent(event));
  return (event) => {
    if (event.kind === 'started' || event.kind === 'effect' || event.kind === 'desync') tell(event);
    if (event.kind !== 'verdict' && event.kind !== 'dropped') return;
    const { verdict, step } = event.kind === 'verdict' ? event : { verdict: event.kind, step: event.command.step };
    tell({ kind: 'verdict', verdict, command: codecs.decode({ ...event.command, step }) as Command<Commands> });
  };
}
