import type { ArgsOf, CommandDeclarations, Game, GameOptions, Scene } from '../../engine/index.ts';
import { Client, type FromSimulator, type MatchEvent, type MatchSettings } from '../../engine/internal.ts';
import type { Transport } from './connection.ts';
import { RelayLine } from './relay-line.ts';
import { batchedPerTask } from './simulator-port.ts';
import { httpSignalling, webRtcTransport, webSocketTransport } from './transports.ts';

export interface ConnectOptions {
  /** The URL of the relay's port for players, such as `https://relay.example.com`. */
  readonly relay: string | URL;
  /** This player's token for this match. */
  readonly token: string;
  /** A new Worker whose script calls `hostSimulator` with the same game. It is ended with the match. */
  readonly worker: Worker;
  /** `webrtc` by default. */
  readonly transport?: 'webrtc' | 'websocket' | Transport;
  onEvent?(event: MatchEvent): void;
}

/** One player's end of a match. */
export interface Match<State, Commands extends CommandDeclarations> {
  readonly player: number;
  readonly settings: MatchSettings;
  /** Sends a command, and shows it on the next frame. False if the match is not on. */
  issue<Name extends keyof Commands & string>(name: Name, args: ArgsOf<Commands[Name]>): boolean;
  /** Brings the view to this moment and returns what to draw. Call it once a frame. */
  frame(): Scene<State>;
  /** Leaves in good order: `ended` settles once each command has its outcome. */
  leave(): void;
  /** Lets go of the connection and the Worker at once. */
  close(): void;
  /** Resolves when the player is out of the match: to null in good order, else to what went wrong. */
  readonly ended: Promise<Error | null>;
}

const WELCOME_LIMIT = 15_000;

/** Joins a match, and resolves once the relay has named the player. A lost connection is opened again by itself. */
export function connect<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions,
): Promise<Match<State, Commands>> {
  return new Promise((resolve, reject) => {
    const seat = new Seat(game as unknown as Game<State, Commands>, options, resolve);
    seat.ended.then((error) => reject(error ?? new Error('the match is over')));
  });
}

function transportOf({ transport = 'webrtc', relay, token }: ConnectOptions): Transport {
  if (transport === 'webrtc') return webRtcTransport(httpSignalling(relay, token));
  if (transport === 'websocket') return webSocketTransport(relay);
  if (typeof transport !== 'function') throw new TypeError(`transport must be webrtc or websocket, not ${transport}`);
  return transport;
}

/** Gives the engine's client its clock, its timer, its connection and its Worker. */
class Seat<State, Commands extends CommandDeclarations> {
  readonly ended: Promise<Error | null>;
  private readonly client: Client<State, Commands>;
  private readonly line: RelayLine;
  private settle!: (error: Error | null) => void;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private timerDueAt = Number.NaN;
  private welcomeLimit: ReturnType<typeof setTimeout> | undefined;
  private isEnded = false;

  constructor(
    game: Game<State, Commands>,
    private readonly options: ConnectOptions,
    private readonly onWelcomed: (match: Match<State, Commands>) => void,
  ) {
    const { token, worker } = options;
    this.ended = new Promise((resolve) => {
      this.settle = resolve;
    });
    this.line = new RelayLine(transportOf(options), {
      onPacket: (bytes) => this.drive((now) => this.client.session.handlePacket(bytes, now)),
      onReconnected: () => this.drive((now) => this.client.session.reconnect(now)),
    });
    this.client = new Client(game, {
      token,
      send: (bytes) => this.line.send(bytes),
      toSimulator: batchedPerTask((inputs) => worker.postMessage(inputs)),
      // The game's handler may issue commands or throw, so it runs once the session is through.
      onEvent: (event) => queueMicrotask(() => this.handleEvent(event)),
    });
    worker.addEventListener('message', ({ data }: MessageEvent<FromSimulator[]>) => {
      for (const output of data) this.drive(() => this.client.handleSimulator(output));
    });
    worker.addEventListener('error', ({ message }) => {
      this.end(new Error(`the simulator's Worker failed: ${message ?? 'its script did not load'}`));
    });
    this.line.open().then(
      () => this.greet(),
      (error) => this.end(error),
    );
  }

  private greet(): void {
    this.welcomeLimit = setTimeout(() => this.end(new Error('the relay did not answer')), WELCOME_LIMIT);
    this.drive((now) => this.client.session.handleTimer(now));
  }

  private drive(act: (now: number) => void): void {
    if (this.isEnded) return;
    const { session } = this.client;
    act(performance.now());
    if (session.nextWakeAt === this.timerDueAt) return;
    clearTimeout(this.timer);
    this.timerDueAt = session.nextWakeAt;
    if (session.phase === 'closed') return;
    const wake = (now: number): void => {
      this.timerDueAt = Number.NaN;
      session.handleTimer(now);
    };
    this.timer = setTimeout(() => this.drive(wake), Math.max(0, Math.ceil(session.nextWakeAt - performance.now())));
  }

  private handleEvent(event: MatchEvent): void {
    if (event.kind === 'welcomed') {
      clearTimeout(this.welcomeLimit);
      this.onWelcomed(this.match(event.player, event.settings));
    } else if (event.kind === 'closed') {
      this.end(event.rejection === null ? null : new Error(`the relay refused the player: ${event.rejection}`));
    }
    this.options.onEvent?.(event);
  }

  private match(player: number, settings: MatchSettings): Match<State, Commands> {
    const { client, ended } = this;
    const view = client.view as NonNullable<typeof client.view>;
    return {
      player,
      settings,
      ended,
      issue: (name, args) => !this.isEnded && client.issue(name, args, performance.now()) !== undefined,
      frame: () => {
        const now = performance.now();
        client.frame(now);
        return { state: view.state, player, status: client.status(now), offsetOf: (id) => view.offsetOf(id) };
      },
      leave: () => this.drive(() => client.session.leave()),
      close: () => this.end(null),
    };
  }

  private end(error: Error | null): void {
    this.isEnded = true;
    clearTimeout(this.timer);
    clearTimeout(this.welcomeLimit);
    this.line.close();
    this.options.worker.terminate();
    this.settle(error);
  }
}
