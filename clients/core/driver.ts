import {
  Client,
  type CommandDeclarations,
  type Game,
  MAX_TOKEN_LENGTH,
  type MatchEvent,
  type ToSimulator,
} from '../../engine/internal.ts';
import { Line, type LineOptions } from './line.ts';
import { RefusedError } from './transport.ts';

export interface DriverOptions extends LineOptions {
  readonly token: string;
  /** How long the relay may be silent, in ms. */
  readonly patience?: number | undefined;
  toSimulator(message: ToSimulator): void;
  onEvent(event: MatchEvent): void;
  /** Called once: with null if the player left in good order. The connection stays until `close`. */
  onEnd(error: Error | null): void;
}

const NEVER = Number.POSITIVE_INFINITY;
/** In ms. A healthy relay is silent between two packets, so some patience is always needed. */
export const PATIENCE = { default: 60_000, least: 1000 } as const;
/** A stream that is dead at the other end can look open for minutes, so this many ms of silence open another. */
const SILENCE_BEFORE_REOPENING = 10_000;
/** Timers that stood still for this many ms mean that the device slept, which is no silence of the relay's. */
const SLEEP = 5000;

/**
 * Gives the engine's client its connection and its ticks, wherever it plays: in a page, in Node or in virtual time.
 * It has no timer of its own. Its host calls `open` and `join`, and then `handleTimer` at each `nextWakeAt`.
 */
export class Driver<State = unknown, Commands extends CommandDeclarations = CommandDeclarations> {
  readonly client: Client<State, Commands>;
  readonly line: Line;
  isEnded = false;
  private isJoined = false;
  private awakeSince = 0;

  constructor(
    game: Game<State, Commands>,
    private readonly options: DriverOptions,
  ) {
    const { token, toSimulator, onEvent } = options;
    if (token.length > MAX_TOKEN_LENGTH) {
      throw new RangeError(`the token has ${token.length} characters, and a relay takes at most ${MAX_TOKEN_LENGTH}`);
    }
    this.line = new Line(options, {
      onOpen: (now) => this.isJoined && this.client.session.reconnect(now),
      onPacket: (bytes, now) => {
        this.client.session.handlePacket(bytes, now);
        if (this.client.session.silence(now) === 0) this.line.answered(now);
      },
      onFailed: (error) => this.end(error),
    });
    this.client = new Client(game, {
      token,
      send: (bytes) => this.line.send(bytes),
      toSimulator,
      onEvent: (event) => {
        onEvent(event);
        if (event.kind !== 'closed') return;
        this.end(
          event.rejection === null ? null : new RefusedError(`the relay refused the player: ${event.rejection}`),
        );
      },
    });
  }

  /** When `handleTimer` next has work. It may move after any call. */
  get nextWakeAt(): number {
    if (this.isEnded) return NEVER;
    return Math.min(this.isJoined ? this.client.session.nextWakeAt : NEVER, this.line.nextWakeAt);
  }

  open(now: number): void {
    this.line.open(now);
  }

  /** Greets the relay as soon as there is a connection. The lab impairs the link between `open` and this. */
  join(): void {
    this.isJoined = true;
  }

  handleTimer(now: number): void {
    if (this.isEnded) return;
    const { session } = this.client;
    this.line.handleTimer(now);
    if (!this.isJoined || now < session.nextWakeAt) return;
    if (now - session.nextWakeAt > SLEEP) this.awakeSince = now;
    session.handleTimer(now);
    const silence = Math.min(session.silence(now), now - this.awakeSince);
    const patience = Math.max(this.options.patience ?? PATIENCE.default, PATIENCE.least);
    if (silence > patience) {
      const cause = this.line.trouble;
      this.end(new Error(`the relay has been silent for ${patience / 1000} s${cause ? `: ${cause.message}` : ''}`));
    } else if (Math.min(silence, now - this.line.openedAt) > SILENCE_BEFORE_REOPENING) this.line.reopen(now);
  }

  end(error: Error | null): void {
    if (this.isEnded) return;
    this.isEnded = true;
    this.options.onEnd(error);
  }

  close(): void {
    this.line.close();
  }
}
