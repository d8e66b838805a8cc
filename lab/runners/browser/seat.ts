import type { ClientEvent, PlayerNotice } from '../../../clients/internal.ts';
import type { Address, HostedMatch, OpenLink, OpenPlayer } from './stage.ts';

/** Sends the browser to the player's link. Any candidate left in would let packets pass it by. */
export function throughLink(answer: string, { host, port }: Address): string {
  const lines = answer.split(/\r?\n/).filter((line) => line !== '' && !/^a=(candidate:|end-of-candidates)/.test(line));
  return [...lines, `a=candidate:1 1 UDP 2122317823 ${host} ${port} typ host`, 'a=end-of-candidates', ''].join('\r\n');
}

/** One player of a match under way: its link, its page, and what the page has said so far. */
export class Seat {
  readonly events: ClientEvent[] = [];
  readonly connected: Promise<void>;
  readonly finished: Promise<void>;
  private isFinished = false;
  private markConnected!: () => void;
  private markFinished!: () => void;
  private isConnected = false;

  constructor(
    readonly index: number,
    readonly link: OpenLink,
    readonly player: OpenPlayer,
    private readonly match: HostedMatch,
  ) {
    this.connected = new Promise((resolve) => {
      this.markConnected = resolve;
    });
    this.finished = new Promise((resolve) => {
      this.markFinished = resolve;
    });
  }

  /** Follows the page's notices until it has finished. Rejects if it crashes or is closed. */
  async follow(): Promise<void> {
    while (!this.isFinished) await this.handle(await this.player.next());
  }

  private async handle(notice: PlayerNotice): Promise<void> {
    switch (notice.kind) {
      case 'offer':
        return this.player.tell({ kind: 'answer', sdp: await this.answer(notice.sdp) });
      case 'connected':
        this.isConnected = true;
        return this.markConnected();
      case 'events':
        for (const event of notice.events) this.events.push(event);
        return;
      case 'finished':
        this.isFinished = true;
        return this.markFinished();
      case 'crashed':
        throw new Error(notice.reason);
    }
  }

  private async answer(offer: string): Promise<string | null> {
    try {
      return throughLink(await this.match.answer(this.match.tokens[this.index], offer), this.link.address);
    } catch (error) {
      // A page that connects again after an outage is refused at times, and then tries once more.
      if (this.isConnected) return null;
      throw error;
    }
  }
}
