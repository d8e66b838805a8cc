import { on } from 'node:events';
import type { WebSocket } from 'ws';
import type { FromPlayPage, PlayerNotice, ToPlayPage } from '../../../clients/internal.ts';
import { clockLeadOf } from '../../host/clock-lead.ts';
import { type ClientPage, onOwnClock } from '../../runners/live/players/page.ts';

const NO_WEBRTC =
  'If a firewall blocks UDP, or this browser keeps WebRTC off loopback as Firefox does, add --transport auto.';

export interface TabListener {
  /** Turns a page's stack into a sentence. */
  explain(failure: string): string;
  onCrash(reason: string): void;
  onClose(): void;
}

/** The lab's end of one load of the page. */
export class Tab {
  /** It has reached the relay. */
  isConnected = false;
  private readonly messages: AsyncIterator<unknown[]>;
  private hasOffered = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly listener: TabListener,
  ) {
    this.messages = on(socket, 'message');
    socket.on('close', listener.onClose);
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  send(message: ToPlayPage): void {
    this.socket.send(JSON.stringify(message));
  }

  async next(): Promise<FromPlayPage> {
    const message: FromPlayPage = JSON.parse(String((await this.messages.next()).value[0]));
    if (message.kind === 'offer') this.hasOffered = true;
    if (message.kind === 'connected') this.isConnected = true;
    if (message.kind === 'crashed') {
      const reason = this.listener.explain(message.reason);
      this.listener.onCrash(this.hasOffered && !this.isConnected ? `${reason}. ${NO_WEBRTC}` : reason);
    }
    return message;
  }

  /** Compares its clock with the lab's, since it may be on another machine. */
  async asClient(): Promise<ClientPage> {
    const { lead } = await clockLeadOf(() => this.askTime());
    return {
      next: () => this.next() as Promise<PlayerNotice>,
      tell: async (order) => this.send(onOwnClock(order, lead)),
      finish: async () => null,
      close: async () => {},
    };
  }

  close(): void {
    this.socket.close();
  }

  private async askTime(): Promise<number> {
    this.send({ kind: 'time' });
    const answer = await this.next();
    if (answer.kind !== 'time') throw new Error('its page did not tell the time');
    return answer.now;
  }
}
