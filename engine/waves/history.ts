import type { Part } from '../state/attachments.ts';
import { NO_PARTS, type Snapshot, sizeOfParts } from '../state/snapshots.ts';

export interface KeptState extends Snapshot {
  parts: readonly Part[];
  isOver: boolean;
}

const MIB = 1 << 20;
/** What one client's snapshots may take together, in bytes. */
const BUDGET = 128 * MIB;
/** With fewer, every step would resimulate all that is not sealed. */
const FEWEST_SNAPSHOTS = 4;

/** For each so many bytes, snapshots lie a step further apart: a part costs time to save, the buffer only memory. */
const PART_BYTES_PER_STEP = 512;
const BUFFER_BYTES_PER_STEP = 4 * MIB;
const MOST_STEPS_APART = 6;

/** Throws `RangeError` on a state too large for rollbacks within the budget. */
export function checkStateSize(bytes: number): void {
  if (bytes * FEWEST_SNAPSHOTS <= BUDGET) return;
  throw new RangeError(
    `the state takes ${(bytes / MIB).toFixed(1)} MiB, and the limit is ${BUDGET / FEWEST_SNAPSHOTS / MIB}: ` +
      `each player must keep ${FEWEST_SNAPSHOTS} snapshots within ${BUDGET / MIB} MiB. ` +
      'Lower a capacity, or keep what no step changes outside the state',
  );
}

/** The snapshots of some steps out of a run. Their buffers come from a pool and go back to it. */
export class History {
  /** No snapshot is older, and one is of exactly the newest step. */
  oldest = 0;
  newest = 0;
  private readonly ring: (KeptState | undefined)[];
  private readonly pool: KeptState[] = [];
  private pooled = 0;
  private bytes = 0;
  /** Of the latest snapshot, as a guess at the next. */
  private bufferBytes = 0;
  private partBytes = 0;

  /** `capacity` is the longest run of steps. */
  constructor(private readonly capacity: number) {
    this.ring = new Array(capacity).fill(undefined);
  }

  /** The step must lie from `oldest` to `newest`. */
  at(step: number): KeptState | undefined {
    return this.ring[step % this.capacity];
  }

  /** Whether a snapshot of this step is worth more than resimulating from the newest. Small ones always are. */
  isDue(step: number, hasParts: boolean): boolean {
    const cost = this.bufferBytes / BUFFER_BYTES_PER_STEP + (hasParts ? 0 : this.partBytes / PART_BYTES_PER_STEP);
    return step - this.newest >= Math.min(cost, MOST_STEPS_APART);
  }

  /** Drops snapshots older than `needed` until another fits the budget. One beyond `needed` is always allowed. */
  makeRoom(needed: number): boolean {
    const most = BUDGET - this.bufferBytes - this.partBytes;
    while (this.bytes > most && this.oldest < needed) this.release(this.oldest++);
    return this.bytes <= most || this.newest === needed;
  }

  /** Keeps a copy of a state after `newest`. */
  push(step: number, { words, parts }: Snapshot, isOver: boolean): void {
    const kept = this.pooled > 0 ? this.pool[--this.pooled] : { words: new Int32Array(words.length), parts, isOver };
    kept.words.set(words);
    kept.parts = parts;
    kept.isOver = isOver;
    this.bufferBytes = Int32Array.BYTES_PER_ELEMENT * words.length;
    this.partBytes = sizeOfParts(parts);
    this.bytes += this.bufferBytes + this.partBytes;
    this.newest = step;
    this.ring[step % this.capacity] = kept;
  }

  /** There must be a snapshot of this step or an earlier one. */
  dropAfter(step: number): void {
    while (this.newest > step || !this.at(this.newest)) this.release(this.newest--);
  }

  dropBefore(step: number): void {
    while (this.oldest < step) this.release(this.oldest++);
  }

  /** Keeps this snapshot alone, of any step. */
  startAt(step: number, snapshot: Snapshot): void {
    this.dropBefore(this.newest + 1);
    this.oldest = step;
    this.push(step, snapshot, false);
  }

  // Counted by hand: an array that is popped empty gives up its memory, and would allocate again in the next wave.
  private release(step: number): void {
    const kept = this.at(step);
    if (!kept) return;
    this.ring[step % this.capacity] = undefined;
    this.bytes -= Int32Array.BYTES_PER_ELEMENT * kept.words.length + sizeOfParts(kept.parts);
    kept.parts = NO_PARTS;
    this.pool[this.pooled++] = kept;
  }
}
