import type { Session } from '../../engine/internal.ts';
import { SILENCE_BEFORE_REOPENING } from '../core/match.ts';
import { RefusedError } from '../refused-error.ts';
import { openTransport } from './open-transport.ts';
import type { RelayLocation, Transport, TransportName } from './transport.ts';

const OPENING_TIME = 20_000;
const RETRY_PAUSE = 500;

export interface SessionHostOptions {
  readonly relay: RelayLocation;
  readonly transport: TransportName;
  readonly token: string;
  /** How long it keeps trying to reconnect, in ms. */
  readonly patience: number;
  /** The connection is gone for good, or the game threw. */
  onLost(cause: Error): void;
}

/** Gives a session its timer and its transport, and another transport whenever one is lost. */
export class SessionHost {
  private transport: Transport | undefined;
  private timer: NodeJS.Timeout | undefined;
  private wakeAt = Number.POSITIVE_INFINITY;
  private openedAt = 0;
  private opening: AbortController | undefined;
  private isClosed = false;

  constructor(
    private readonly session: Session,
    private readonly options: SessionHostOptions,
  ) {}

  /** Rejects if the relay cannot be reached. */
  async open(): Promise<void> {
    const { relay, transport, token } = this.options;
    const opening = new AbortController();
    this.opening = opening;
    const deadline = setTimeout(() => opening.abort(new Error('the relay did not answer')), OPENING_TIME);
    const onPacket = (bytes: Uint8Array): void => {
      try {
        this.session.handlePacket(bytes, performance.now());
      } catch (error) {
        // The view runs the game's `state` and `setup` as soon as the settings are known.
        this.options.onLost(error as Error);
      }
      this.schedule();
    };
    const options = { relay, token, signal: opening.signal, onPacket, onClose: () => this.reopen() };
    const opened = await openTransport(transport, options).finally(() => clearTimeout(deadline));
    if (this.isClosed) return opened.close();
    this.transport = opened;
    this.openedAt = performance.now();
    this.session.reconnect(this.openedAt);
    this.schedule();
  }

  send(bytes: Uint8Array): void {
    this.transport?.send(bytes);
  }

  /** Drops the transport and opens another, as after a change of network. */
  async reopen(): Promise<void> {
    if (!this.transport) return;
    this.transport.close();
    this.transport = undefined;
    while (!this.isClosed) {
      try {
        return await this.open();
      } catch (error) {
        const isHopeless = this.session.silence(performance.now()) > this.options.patience;
        if (isHopeless || error instanceof RefusedError) return this.options.onLost(error as Error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
      }
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.opening?.abort();
    this.transport?.close();
    this.transport = undefined;
  }

  private schedule(): void {
    const { nextWakeAt } = this.session;
    if (this.isClosed || nextWakeAt >= this.wakeAt) return;
    clearTimeout(this.timer);
    this.wakeAt = nextWakeAt;
    this.timer = setTimeout(() => this.wake(), Math.max(0, Math.ceil(nextWakeAt - performance.now())));
  }

  private wake(): void {
    const now = performance.now();
    this.wakeAt = Number.POSITIVE_INFINITY;
    if (now >= this.session.nextWakeAt) this.session.handleTimer(now);
    if (Math.min(this.session.silence(now), now - this.openedAt) > SILENCE_BEFORE_REOPENING) void this.reopen();
    this.schedule();
  }
}
