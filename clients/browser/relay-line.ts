import { RefusedError } from '../refused-error.ts';
import type { Connection, Transport } from './connection.ts';

export interface LineListener {
  onPacket(bytes: Uint8Array): void;
  /** A new connection has taken a lost one's place, and the relay must be told whose it is. */
  onReconnected(): void;
  /** The relay turned a new connection away for good. The line keeps trying until it is closed. */
  onRefused?(error: Error): void;
}

/** WebRTC takes this long to set up at 30% loss. */
const OPEN_LIMIT = 15_000;
const RETRY_PAUSE = { first: 250, longest: 4000 } as const;

/** A connection to the relay that is opened again whenever it is lost. Packets sent in between are lost too. */
export class RelayLine {
  private connection: Connection | undefined;
  private attempt: AbortController | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private isClosed = false;

  constructor(
    private readonly transport: Transport,
    private readonly listener: LineListener,
  ) {}

  /** The first connection is tried once, so that a wrong address is an error and not a wait. */
  async open(): Promise<void> {
    const attempt = new AbortController();
    this.attempt = attempt;
    const limit = setTimeout(() => attempt.abort(new Error(`no connection within ${OPEN_LIMIT / 1000} s`)), OPEN_LIMIT);
    try {
      this.connection = await this.transport(
        { onPacket: (bytes) => this.listener.onPacket(bytes), onLost: () => this.reopen() },
        attempt.signal,
      );
      if (this.isClosed) this.connection.close();
    } finally {
      clearTimeout(limit);
    }
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    this.connection?.send(bytes);
  }

  /** Drops the connection and opens another. It does nothing while one is on its way. */
  reopen(): void {
    if (!this.connection) return;
    this.connection.close();
    this.connection = undefined;
    this.reopenAfter(RETRY_PAUSE.first);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.attempt?.abort(new Error('the connection was closed'));
    this.connection?.close();
  }

  private reopenAfter(pause: number): void {
    if (this.isClosed) return;
    this.retry = setTimeout(() => {
      this.open().then(
        () => this.listener.onReconnected(),
        (error) => {
          if (error instanceof RefusedError) this.listener.onRefused?.(error);
          this.reopenAfter(Math.min(2 * pause, RETRY_PAUSE.longest));
        },
      );
    }, pause);
  }
}
