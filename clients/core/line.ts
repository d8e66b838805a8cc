import type { Clock } from './clock.ts';
import { type Connection, RefusedError, type Route, type Routes } from './transport.ts';

export interface LineOptions {
  readonly routes: Routes;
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

/** The preferred route's head start, in ms. Where UDP is blocked nothing says so: WebRTC just never opens. */
const HEAD_START = 1000;

/** A connection that is open, or on its way. */
interface Call {
  readonly route: Route;
  readonly opening: AbortController;
  connection?: Connection;
}

/**
 * A connection to the relay that is opened again whenever it is lost. Packets sent in between are lost too.
 * Of two routes it takes the first to open, and changes to the preferred one if that opens after all.
 */
export class Line {
  /** When the connection opened; never while there is none. */
  openedAt = NEVER;
  /** That of the latest connection. */
  route: Route;
  /** What last went wrong since the relay was heard. */
  trouble: Error | undefined;
  /** The preferred one first. */
  private calls: Call[] = [];
  private current: Call | undefined;
  private retryAt = NEVER;
  private fallBackAt = NEVER;
  private giveUpAt = NEVER;
  private pause: number = RETRY_PAUSE.first;
  private hasOpened = false;

  constructor(
    private readonly options: LineOptions,
    private readonly listener: LineListener,
  ) {
    [this.route] = options.routes;
  }

  get nextWakeAt(): number {
    return Math.min(this.retryAt, this.fallBackAt, this.giveUpAt);
  }

  open(now: number): void {
    const [preferred, fallback] = this.options.routes;
    this.retryAt = NEVER;
    this.fallBackAt = fallback ? now + HEAD_START : NEVER;
    this.giveUpAt = now + OPEN_LIMIT;
    this.dial(preferred);
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    if (!this.current) return;
    this.options.onSent?.(bytes);
    this.current.connection?.send(bytes);
  }

  /** Only an answer shortens the pauses again: a server may take every connection, and close it at once. */
  answered(now: number): void {
    this.pause = RETRY_PAUSE.first;
    this.trouble = undefined;
    // No sooner: the relay gives the seat to the latest hello, and one on the fallback might still have been on its way.
    const [preferred] = this.calls;
    if (preferred?.connection && preferred !== this.current) this.adopt(preferred, now);
  }

  handleTimer(now: number): void {
    if (now >= this.retryAt) this.open(now);
    else if (now >= this.fallBackAt) this.fallBack();
    else if (now >= this.giveUpAt) {
      this.giveUpAt = NEVER;
      const error = new Error(`no connection within ${OPEN_LIMIT / 1000} s`);
      for (const call of this.calls.filter(({ connection }) => !connection)) this.fail(call, error, now);
    }
  }

  /** Drops the connection, and opens another after a pause that doubles each time. */
  reopen(now: number): void {
    this.close();
    this.retryAt = now + this.pause * (0.5 + this.options.random());
    this.pause = Math.min(2 * this.pause, RETRY_PAUSE.longest);
  }

  close(): void {
    this.current = undefined;
    this.openedAt = this.retryAt = this.fallBackAt = this.giveUpAt = NEVER;
    for (const call of this.calls) this.hangUp(call);
  }

  private dial(route: Route): void {
    const { clock, onReceived } = this.options;
    const call: Call = { route, opening: new AbortController() };
    this.calls.push(call);
    const fail = (error: Error): void => clock((now) => this.calls.includes(call) && this.fail(call, error, now));
    const onOpen = (connection: Connection): void =>
      clock((now) => {
        call.connection = connection;
        if (!this.calls.includes(call)) connection.close();
        else if (!this.current) this.adopt(call, now);
      });
    const onPacket = (bytes: Uint8Array): void => {
      onReceived?.(bytes);
      clock((now) => this.calls.includes(call) && this.listener.onPacket(bytes, now));
    };
    const onLost = (): void => fail(new Error('it closed the connection'));
    route.dial({ onOpen, onPacket, onLost, onFailed: fail }, call.opening.signal);
  }

  private fallBack(): void {
    const [, fallback] = this.options.routes;
    this.fallBackAt = NEVER;
    if (fallback) this.dial(fallback);
  }

  private adopt(call: Call, now: number): void {
    for (const worse of this.calls.slice(this.calls.indexOf(call) + 1)) this.hangUp(worse);
    this.current = call;
    this.route = call.route;
    this.fallBackAt = NEVER;
    this.openedAt = now;
    this.hasOpened = true;
    this.listener.onOpen(now);
  }

  private hangUp(call: Call): void {
    this.calls = this.calls.filter((other) => other !== call);
    if (call.connection) call.connection.close();
    else call.opening.abort(new Error('the connection was given up'));
  }

  /** The first connection is tried once, so that a wrong address is an error and not a wait. */
  private fail(call: Call, error: Error, now: number): void {
    this.hangUp(call);
    if (error instanceof RefusedError) this.listener.onFailed(error);
    else if (this.fallBackAt < NEVER) this.fallBack();
    else if (call === this.current || this.calls.length === 0) {
      this.trouble = error;
      if (this.hasOpened) this.reopen(now);
      else this.listener.onFailed(error);
    }
  }
}
