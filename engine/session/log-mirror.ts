import { MAX_ACK_MASK_BYTES } from '../protocol/client-packet.ts';
import type { LogEntry } from '../protocol/log-entry.ts';
import type { Seal } from '../protocol/relay-packet.ts';

/** Entries further ahead of a gap than this are left to be sent again. */
const REACH = 8192;
const WAITING_SEALS = 64;
const NO_MASK = new Uint8Array(0);

/** Which entries of the relay's log have arrived, and so which seals hold. */
export class LogMirror {
  /** All entries below this have arrived. */
  count = 0;
  sealedStep = 0;
  private readonly ahead = new Map<number, LogEntry>();
  /** Seals that overtook an entry, by rising step. */
  private readonly waiting: Seal[] = [];

  /** False for a duplicate. */
  add(entry: LogEntry): boolean {
    if (entry.index < this.count || entry.index > this.count + REACH || this.ahead.has(entry.index)) return false;
    this.ahead.set(entry.index, entry);
    return true;
  }

  /** Each entry once more, in the log's own order, as the gaps before it close. */
  nextInOrder(): LogEntry | undefined {
    const entry = this.ahead.get(this.count);
    if (entry) this.ahead.delete(this.count++);
    return entry;
  }

  /** Says whether more steps are final now. */
  addSeal(seal: Seal): boolean {
    const { waiting } = this;
    const before = this.sealedStep;
    if (seal.step > (waiting.at(-1)?.step ?? before)) waiting[Math.min(waiting.length, WAITING_SEALS - 1)] = seal;
    while (waiting.length > 0 && waiting[0].logCount <= this.count) this.sealedStep = (waiting.shift() as Seal).step;
    return this.sealedStep > before;
  }

  /** Goes on from a sealed state, for which no entry below `count` is needed. */
  skipTo(count: number, step: number): void {
    this.count = Math.max(this.count, count);
    this.sealedStep = Math.max(this.sealedStep, step);
    for (const index of this.ahead.keys()) if (index < this.count) this.ahead.delete(index);
    while (this.waiting.length > 0 && this.waiting[0].step <= this.sealedStep) this.waiting.shift();
  }

  ackMask(): Uint8Array {
    if (this.ahead.size === 0) return NO_MASK;
    const mask = new Uint8Array(MAX_ACK_MASK_BYTES);
    let length = 0;
    for (const index of this.ahead.keys()) {
      const bit = index - this.count;
      if (bit >> 3 >= MAX_ACK_MASK_BYTES) continue;
      mask[bit >> 3] |= 1 << (bit & 7);
      length = Math.max(length, (bit >> 3) + 1);
    }
    return mask.slice(0, length);
  }
}
