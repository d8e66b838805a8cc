import { type ClientUpdate, MAX_PACKET_BYTES } from '../protocol/client-packet.ts';
import { Outbox, repeatPause } from '../protocol/outbox.ts';
import type { VerdictLog } from './verdict-log.ts';

/** Entries sent and not acknowledged. The rest wait in the log, so a deaf peer costs no memory of its own. */
const WINDOW = 1024;
const ENTRY_ROOM = MAX_PACKET_BYTES - 64;
const RESEND_DELAY = { min: 10, initial: 250, max: 3000 } as const;

/** Brings the log to one player. */
export class Downlink {
  /** All entries below this have arrived. */
  acknowledged = 0;
  /** Entries from this one on are not for this player. */
  limit = Number.POSITIVE_INFINITY;
  /** Since when it has been owed entries without acknowledging any. */
  waitingSince = Number.POSITIVE_INFINITY;
  private nextUnsent = 0;
  private isStartingOver = false;
  resendDelay: number = RESEND_DELAY.initial;
  private repeatedAt = Number.NEGATIVE_INFINITY;
  private readonly outbox = new Outbox();

  constructor(
    private readonly log: VerdictLog,
    private readonly player: number,
    private readonly eagerSpan: number,
  ) {}

  get hasNew(): boolean {
    return !this.isStartingOver && this.nextUnsent < Math.min(this.log.count, this.limit) && this.outbox.size < WINDOW;
  }

  /** Forgets what was acknowledged, and goes on from what the client's next update says it has. */
  startOver(): void {
    this.isStartingOver = true;
    this.acknowledged = 0;
    this.nextUnsent = 0;
    this.outbox.clear();
    this.waitingSince = Number.POSITIVE_INFINITY;
  }

  handleUpdate({ logCount, ackMask, ping }: ClientUpdate, now: number): void {
    if (ping) this.resendDelay = Math.min(Math.max(ping.resendDelay, RESEND_DELAY.min), RESEND_DELAY.max);
    if (logCount > this.log.count) return;
    this.isStartingOver = false;
    const advanced = logCount > this.acknowledged;
    if (!advanced && ackMask.length === 0) return;
    this.acknowledged = Math.max(this.acknowledged, logCount);
    this.nextUnsent = Math.max(this.nextUnsent, logCount);
    this.outbox.acknowledgeBelow(logCount);
    if (ackMask.length > 0) this.outbox.acknowledge((index) => hasBit(ackMask, index - logCount));
    if (advanced) this.waitingSince = this.acknowledged < this.nextUnsent ? now : Number.POSITIVE_INFINITY;
  }

  /** One packet's worth of entries that were never sent. */
  takeNew(now: number): Uint8Array[] {
    const entries: Uint8Array[] = [];
    for (let room = ENTRY_ROOM; this.hasNew; this.nextUnsent++) {
      const bytes = this.log.bytesOf(this.nextUnsent);
      room -= bytes.length;
      if (room < 0) break;
      entries.push(bytes);
      this.outbox.add(this.nextUnsent, bytes, now, this.log.isEager(this.nextUnsent, this.player) ? this.eagerSpan : 0);
      this.waitingSince = Math.min(this.waitingSince, now);
    }
    return entries;
  }

  repeatsDueAt(now: number): number {
    return this.outbox.dueAt(now, this.resendDelay);
  }

  takeRepeats(now: number, silence: number): Uint8Array[] {
    if (now - this.repeatedAt < repeatPause(silence, this.resendDelay)) return [];
    const repeats = this.outbox.takeRepeats(now, this.resendDelay);
    if (repeats.length > 0) this.repeatedAt = now;
    return repeats;
  }
}

function hasBit(mask: Uint8Array, bit: number): boolean {
  return bit >> 3 < mask.length && ((mask[bit >> 3] >> (bit & 7)) & 1) === 1;
}
