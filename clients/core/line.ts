import type { Clock } from './clock.ts';
import { type Connection, type Dial, RefusedError } from './transport.ts';

export interface LineOptions {
  readonly dial: Dial;
  readonly clock: Clock;
  /** From 0 to 1. It spreads the retries of players who lost their connections together. */
  random(): number;
  /** These two are told of each packet as it crosses the transport, even if the clock puts its work off. */
  onSent?(bytes: Uint8Array): void;
  onReceived?(bytes: Uint8Array): void;
}

export interface LineListener {
  onOpen(now: number): void;
  onPacket(bytes: Uint8Array, now: number): void;
  /** Trying again will not help. */
  onFailed(error: Error): void;
}

const NEVER = Number.POSITIVE_INFINITY;
/** In ms. WebRTC takes this long to set up at 30% loss. */
const OPEN_LIMIT = 15_000;
const RETRY_PAUSE = { first: 250, longest: 4000 } as const;

/** A connection to the relay that is opened again whenever it is lost. Packets sent in between are lost too. */
export class Line {
  /** When a pause is over, or the connection on its way is given up. */
  nextWakeAt = NEVER;
  /** When the connection opened; never while there is none. */
  openedAt = NEVER;
  /** What last went wrong since the relay was heard. */
  trouble: Error | undefined;
  private call: AbortController | undefined;
  private connection: Connection | undefined;
  private pause: number = RETRY_PAUSE.first;
  private hasOpened = false;

  constructor(
    private readonly options: LineOptions,
    private readonly listener: LineListener,
  ) {}

  open(now: number): void {
    const { dial, clock, onReceived } = this.options;
    const call = new AbortController();
    this.call = call;
    this.nextWakeAt = now + OPEN_LIMIT;
    const ifCurrent = (work: (now: number) => void): void => clock((now) => this.call === call && work(now));
    dial(
      {
        onOpen: (connection) => clock((now) => (this.call === call ? this.adopt(connection, now) : connection.close())),
        onFailed: (error) => ifCurrent((now) => this.fail(error, now)),
        onLost: () => ifCurrent((now) => this.fail(new Error('it closed the connection'), now)),
        onPacket: (bytes) => {
          onReceived?.(bytes);
          ifCurrent((now) => this.listener.onPacket(bytes, now));
        },
      },
      call.signal,
    );
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    if (!this.connection) return;
    this.options.onSent?.(bytes);
    this.connection.send(bytes);
  }

  /** Only an answer shortens the pauses again: a server may take every connection, and close it at once. */
  answered(): void {
    this.pause = RETRY_PAUSE.first;
    this.trouble = undefined;
  }

  handleTimer(now: number): void {
    if (now < this.nextWakeAt) return;
    if (this.call) this.fail(new Error(`no connection within ${OPEN_LIMIT / 1000} s`), now);
    else this.open(now);
  }

  /** Drops the connection, and opens another after a pause that doubles each time. */
  reopen(now: number): void {
    this.close();
    this.nextWakeAt = now + this.pause * (0.5 + this.options.random());
    this.pause = Math.min(2 * this.pause, RETRY_PAUSE.longest);
  }

  close(): void {
    const { call, connection } = this;
    this.call = undefined;
    this.connection = undefined;
    this.nextWakeAt = NEVER;
    this.openedAt = NEVER;
    if (connection) connection.close();
    else call?.abort(new Error('the connection was given up'));
  }

  private adopt(connection: Connection, now: number): void {
    this.connection = connection;
    this.nextWakeAt = NEVER;
    this.openedAt = now;
    this.hasOpened = true;
    this.listener.onOpen(now);
  }

  /** The first connection is tried once, so that a wrong address is an error and not a wait. */
  private fail(error: Error, now: number): void {
    this.trouble = error;
    if (this.hasOpened && !(error instanceof RefusedError)) this.reopen(now);
    else this.listener.onFailed(error);
  }
}
