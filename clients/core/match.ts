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
import {
  CommandCodecs,
  type MatchEvent as EngineEvent,
  type FromSimulator,
  type ToSimulator,
} from '../../engine/internal.ts';
import { Alarm, type Clock } from './clock.ts';
import { Driver } from './driver.ts';
import type { Route, Routes } from './transport.ts';

/** Later releases may add kinds. */
export type MatchEvent<Commands extends CommandDeclarations = CommandDeclarations> =
  /** Step 0 is a moment away, or a player who came late has joined. From now on commands are taken. */
  | { kind: 'started' }
  /** What the game's step emitted: first predicted, then confirmed or revoked. */
  | { kind: 'effect'; effect: Effect }
  /** What became of one of the player's own commands. `dropped` is a state update that was lost or superseded. */
  | { kind: 'verdict'; command: Command<Commands>; verdict: 'onTime' | 'deferred' | 'cancelled' | 'dropped' }
  /** Two simulations of this match differ at this step: the game is not deterministic. */
  | { kind: 'desync'; step: number }
  /** This client was the one that differed, and goes on from the agreed state of this step. */
  | { kind: 'recovered'; step: number };

/** One player's end of a match. */
export interface Match<State, Commands extends CommandDeclarations> {
  readonly player: number;
  readonly settings: MatchSettings;
  readonly status: ConnectionStatus;
  /** The smoothed round trip to the relay, in ms. */
  readonly rtt: number;
  /** The steps between issuing a command and running it. With `auto` it follows the link. */
  readonly inputDelay: number;
  /** What the player is connected by, or last was. With `auto` it can change. */
  readonly transport: Route['name'];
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

/** A spectator's end of a match. Its scenes have no `player`. */
export type Spectator<State> = Omit<Match<State, CommandDeclarations>, 'player' | 'inputDelay' | 'issue'>;

/** What `connect` takes in a page and in Node alike. */
export interface JoinOptions<Commands extends CommandDeclarations = CommandDeclarations> {
  /** This player's token for this match. */
  readonly token: string;
  /** How long to keep trying while the relay is silent, in ms. Default: 60 s. */
  readonly patience?: number;
  onEvent?(event: MatchEvent<Commands>): void;
}

export interface WavesListener {
  onOutputs(outputs: readonly FromSimulator[]): void;
  onFailed(error: Error): void;
}

/** Where a player's waves run. */
export type Waves = (listener: WavesListener) => { post(input: ToSimulator): void; close(): void };

/** A driver on the real clock. */
export interface DrivenMatch<State, Commands extends CommandDeclarations> {
  readonly driver: Driver<State, Commands>;
  readonly ended: Promise<Error | null>;
}

export function drive<State, Commands extends CommandDeclarations>(
  game: Game<State, Commands>,
  routes: Routes,
  waves: Waves,
  { token, patience, onEvent }: Omit<JoinOptions, 'onEvent'> & { onEvent(event: EngineEvent): void },
): DrivenMatch<State, Commands> {
  const alarm = new Alarm(() => clock((now) => driver.handleTimer(now)));
  const clock: Clock = (work) => {
    try {
      work(performance.now());
    } catch (error) {
      // The view runs the game's `state` and `setup` as soon as the settings are known.
      driver.end(error as Error);
    }
    alarm.set(driver.nextWakeAt);
  };
  let settle: (error: Error | null) => void;
  const ended = new Promise<Error | null>((resolve) => {
    settle = resolve;
  });
  const driver = new Driver(game, {
    token,
    patience,
    routes,
    clock,
    random: Math.random,
    toSimulator: (input) => simulator.post(input),
    onEvent,
    onEnd(error) {
      alarm.clear();
      driver.close();
      simulator.close();
      // After the game has heard the last verdicts, and never in the middle of its drawing.
      queueMicrotask(() => {
        settle(error);
        driver.client.view?.release();
      });
    },
  });
  const simulator = waves({
    onOutputs: (outputs) =>
      clock(() => {
        for (const output of outputs) if (!driver.isEnded) driver.client.handleSimulator(output);
      }),
    onFailed: (error) => driver.end(error),
  });
  driver.join();
  clock((now) => driver.open(now));
  return { driver, ended };
}

/** Resolves once the relay has taken the token, to what `endOf` makes: `asPlayer` or `asSpectator`. */
export async function enter<State, Commands extends CommandDeclarations, End>(
  game: Game<State, Commands>,
  routes: Routes,
  waves: Waves,
  options: JoinOptions<Commands>,
  endOf: (driven: DrivenMatch<State, Commands>) => End,
): Promise<End> {
  if (game.init) await game.init();
  const tellGame = eventsForGame(game as unknown as Game, options.onEvent);
  return new Promise((resolve, reject) => {
    const onEvent = (event: EngineEvent): void =>
      event.kind === 'welcomed' ? resolve(endOf(driven)) : tellGame(event);
    const driven = drive(game, routes, waves, { ...options, onEvent });
    driven.ended.then((error) => reject(error ?? new Error('the match is over')));
  });
}

export function asPlayer<State, Commands extends CommandDeclarations>(
  driven: DrivenMatch<State, Commands>,
): Match<State, Commands> {
  const { driver } = driven;
  const { client } = driver;
  const { player } = client;
  if (player === undefined) throw new TypeError("the token is a spectator's: call spectate, not connect");
  const own: Omit<Match<State, Commands>, keyof Spectator<State>> = {
    player,
    get inputDelay() {
      return client.session.inputDelay;
    },
    issue: (name, args) => !driver.isEnded && client.issue(name, args, performance.now()) !== undefined,
  };
  // A spread would read the getters once.
  return Object.defineProperties(viewerOf(driven), Object.getOwnPropertyDescriptors(own)) as Match<State, Commands>;
}

export function asSpectator<State, Commands extends CommandDeclarations>(
  driven: DrivenMatch<State, Commands>,
): Spectator<State> {
  if (driven.driver.client.player === undefined) return viewerOf(driven);
  throw new TypeError("the token is a player's: call connect, not spectate");
}

function viewerOf<State, Commands extends CommandDeclarations>({
  driver,
  ended,
}: DrivenMatch<State, Commands>): Spectator<State> {
  const { client } = driver;
  const { player, settings, view, session } = client;
  if (!settings || !view) throw new Error('the relay has not welcomed the client');
  return {
    settings,
    ended,
    get status() {
      return client.status(performance.now());
    },
    get rtt() {
      return session.rtt;
    },
    get transport() {
      return driver.line.route.name;
    },
    frame() {
      const now = performance.now();
      client.frame(now);
      return { state: view.state, player, status: client.status(now), offsetOf: (id) => view.offsetOf(id) };
    },
    leave: () => session.leave(),
    close: () => driver.end(null),
  };
}

/** Passes on those of the engine's events that concern a game. The rest are the protocol's, and may change with it. */
function eventsForGame<Commands extends CommandDeclarations>(
  game: Game,
  onEvent: (event: MatchEvent<Commands>) => void = () => undefined,
): (event: EngineEvent) => void {
  const codecs = new CommandCodecs(game);
  // The game's handler may issue commands or throw, so it runs once the session is through.
  const tell = (event: MatchEvent<Commands>): void => queueMicrotask(() => onEvent(event));
  return (event) => {
    if (event.kind === 'started' || event.kind === 'effect' || event.kind === 'desync') tell(event);
    if (event.kind === 'restored' && event.isRecovery) tell({ kind: 'recovered', step: event.step });
    if (event.kind !== 'verdict' && event.kind !== 'dropped') return;
    const { verdict, step } = event.kind === 'verdict' ? event : { verdict: event.kind, step: event.command.step };
    tell({ kind: 'verdict', verdict, command: codecs.decode({ ...event.command, step }) as Command<Commands> });
  };
}
