import { SEQUENCE_WINDOW, type SentCommand } from '../protocol/client-packet.ts';
import type { CommandRule } from '../rules.ts';

/** A client that thaws after a long freeze sends all that it held at once. */
const COMMAND_BURST = 2048;

/** Decides which of one player's commands are new, so that each gets one verdict. */
export class Intake {
  private highest = -1;
  private readonly seen = new Uint32Array(SEQUENCE_WINDOW / 32);
  /** By type. */
  private readonly newestUpdate: number[] = [];
  private allowance = COMMAND_BURST;
  private refilledAt = 0;

  constructor(private readonly commandRate: number) {}

  get nextSequence(): number {
    return this.highest + 1;
  }

  /** False for a repeat, and for a state update that a newer one overtook. */
  isNew({ sequence, type }: SentCommand, rule: CommandRule): boolean {
    if (rule.channel === 'stateUpdate' && sequence < (this.newestUpdate[type] ?? 0)) return false;
    if (sequence > this.highest) return true;
    if (sequence <= this.highest - SEQUENCE_WINDOW) return false;
    const slot = sequence % SEQUENCE_WINDOW;
    return (this.seen[slot >> 5] & (1 << (slot & 31))) === 0;
  }

  /** Takes a new command in, unless the player is over the rate. */
  admit({ sequence, type }: SentCommand, rule: CommandRule, matchTime: number): boolean {
    const refill = (Math.max(0, matchTime - this.refilledAt) * this.commandRate) / 1000;
    this.allowance = Math.min(COMMAND_BURST, this.allowance + refill);
    this.refilledAt = matchTime;
    if (this.allowance < 1) return false;
    this.allowance--;
    this.slideTo(sequence);
    const slot = sequence % SEQUENCE_WINDOW;
    this.seen[slot >> 5] |= 1 << (slot & 31);
    if (rule.channel === 'stateUpdate') this.newestUpdate[type] = sequence;
    return true;
  }

  private slideTo(sequence: number): void {
    if (sequence - this.highest >= SEQUENCE_WINDOW) {
      this.seen.fill(0);
      this.highest = sequence;
    }
    while (this.highest < sequence) {
      const slot = ++this.highest % SEQUENCE_WINDOW;
      this.seen[slot >> 5] &= ~(1 << (slot & 31));
    }
  }
}
