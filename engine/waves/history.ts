export interface Snapshot {
  readonly words: Int32Array;
  isOver: boolean;
}

/** The snapshots of a run of consecutive steps. Their memory comes from a pool and goes back to it. */
export class History {
  oldest = 0;
  newest = -1;
  private readonly ring: (Snapshot | undefined)[];
  private readonly pool: Snapshot[] = [];
  private pooled = 0;

  constructor(private readonly capacity: number) {
    this.ring = new Array(capacity).fill(undefined);
  }

  at(step: number): Snapshot {
    return this.ring[step % this.capacity] as Snapshot;
  }

  /** Keeps a copy of the state after `newest`. */
  push(words: Int32Array, isOver: boolean): void {
    const snapshot = this.pooled > 0 ? this.pool[--this.pooled] : { words: new Int32Array(words.length), isOver };
    snapshot.words.set(words);
    snapshot.isOver = isOver;
    this.ring[++this.newest % this.capacity] = snapshot;
  }

  dropAfter(step: number): void {
    while (this.newest > step) this.release(this.newest--);
  }

  dropBefore(step: number): void {
    while (this.oldest < step) this.release(this.oldest++);
  }

  // Counted by hand: an array that is popped empty gives up its memory, and would allocate again in the next wave.
  private release(step: number): void {
    this.pool[this.pooled++] = this.at(step);
  }
}
