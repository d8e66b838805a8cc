import type { CommandDeclarations, Game, GameOptions } from '../../engine/index.ts';
import { Client, type MatchEvent as EngineEvent, type FromSimulator } from '../../engine/internal.ts';
import {
  DEFAULT_PATIENCE,
  eventsForGame,
  type Match,
  type MatchEvent,
  matchOf,
  SILENCE_BEFORE_REOPENING,
} from '../core/match.ts';
import type { Transport } from './connection.ts';
import { RelayLine } from './relay-line.ts';
import { batchedPerTask, transferablesOf } from './simulator-port.ts';
import { httpSignalling, webRtcTransport, webSocketTransport } from './transports.ts';

export interface ConnectOptions<Commands extends CommandDeclarations = CommandDeclarations> {
  /** The URL of the relay's port for players, such as `https://relay.example.com`. */
  readonly relay: string | URL;
  /** This player's token for this match. */
  readonly token: string;
  /** A new Worker whose script calls `hostSimulator` with the same game. It is ended with the match. */
  readonly worker: Worker;
  /** `webrtc` by default. */
  readonly transport?: 'webrtc' | 'websocket' | Transport;
  /** How long to keep trying to reconnect, in ms. Default: 60 s. */
  readonly patience?: number;
  onEvent?(event: MatchEvent<Commands>): void;
}

/** For the relay's welcome, and then for the Worker's first word, in ms. */
const ANSWER_LIMIT = { relay: 15_000, worker: 30_000 } as const;
/** Timers that stood still for this many ms mean that the device slept, which is no silence of the relay's. */
const SLEEP = 5000;

/** Joins a match, and resolves once the relay has named the player. A lost connection is opened again by itself. */
export async function connect<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Match<State, Commands>> {
  try {
    return await new Promise((resolve, reject) => {
      const seat = new Seat(game as unknown as Game<State, Commands>, options, resolve);
      seat.ended.then((error) => reject(error ?? new Error('the match is over')));
    });
  } catch (error) {
    options.worker.terminate();
    throw error;
  }
}

function transportOf({ transport = 'webrtc', relay, token }: Omit<ConnectOptions, 'onEvent'>): Transport {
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
  private answerLimit: ReturnType<typeof setTimeout> | undefined;
  private awakeSince = 0;
  private openedAt = 0;
  private isEnded = false;

  constructor(
    game: Game<State, Commands>,
    private readonly options: ConnectOptions<Commands>,
    private readonly onWelcomed: (match: Match<State, Commands>) => void,
  ) {
    const { token, worker } = options;
    this.ended = new Promise((resolve) => {
      this.settle = resolve;
    });
    this.line = new RelayLine(transportOf(options), {
      onPacket: (bytes) => this.drive((now) => this.client.session.handlePacket(bytes, now)),
      onReconnected: () =>
        this.drive((now) => {
          this.openedAt = now;
          this.client.session.reconnect(now);
        }),
      onRefused: (error) => this.end(error),
    });
    const tellGame = eventsForGame(game as unknown as Game, options.onEvent);
    this.client = new Client(game, {
      token,
      send: (bytes) => this.line.send(bytes),
      toSimulator: batchedPerTask((inputs) => worker.postMessage(inputs, transferablesOf(inputs))),
      onEvent: (event) => {
        this.handleEvent(event);
        tellGame(event);
      },
    });
    worker.addEventListener('message', ({ data }: MessageEvent<FromSimulator[]>) => {
      clearTimeout(this.answerLimit);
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
    this.awakeSince = performance.now();
    this.expectAnswer(ANSWER_LIMIT.relay, 'the relay did not answer');
    this.drive((now) => this.client.session.handleTimer(now));
  }

  private expectAnswer(limit: number, failure: string): void {
    clearTimeout(this.answerLimit);
    if (!this.isEnded) this.answerLimit = setTimeout(() => this.end(new Error(failure)), limit);
  }

  private drive(act: (now: number) => void): void {
    if (this.isEnded) return;
    const { session } = this.client;
    try {
      act(performance.now());
    } catch (error) {
      // The view runs the game's `state` and `setup` as soon as the settings are known.
      this.end(error as Error);
    }
    if (this.isEnded || session.nextWakeAt === this.timerDueAt) return;
    clearTimeout(this.timer);
    this.timerDueAt = session.nextWakeAt;
    const pause = Math.max(0, Math.ceil(session.nextWakeAt - performance.now()));
    this.timer = setTimeout(() => this.drive((now) => this.wake(now)), pause);
  }

  private wake(now: number): void {
    const { session } = this.client;
    const { patience = DEFAULT_PATIENCE } = this.options;
    if (now - this.timerDueAt > SLEEP) this.awakeSince = now;
    this.timerDueAt = Number.NaN;
    session.handleTimer(now);
    const silence = Math.min(session.silence(now), now - this.awakeSince);
    if (silence > patience) this.end(new Error(`the relay has been silent for ${patience / 1000} s`));
    else if (Math.min(silence, now - this.openedAt) > SILENCE_BEFORE_REOPENING) this.line.reopen();
  }

  private handleEvent(event: EngineEvent): void {
    if (event.kind === 'welcomed') {
      // A Worker that failed before `connect` was called fires no second error.
      this.expectAnswer(ANSWER_LIMIT.worker, "the simulator's Worker is silent: its script must call hostSimulator");
      this.onWelcomed(matchOf(this.client, { ended: this.ended, close: () => this.end(null) }));
    } else if (event.kind === 'closed') {
      this.end(event.rejection === null ? null : new Error(`the relay refused the player: ${event.rejection}`));
    }
  }

  private end(error: Error | null): void {
    this.isEnded = true;
    clearTimeout(this.timer);
    clearTimeout(this.answerLimit);
    // After the game has heard the last verdicts.
    queueMicrotask(() => this.settle(error));
    this.line.close();
    this.options.worker.terminate();
  }
}
