import { type Counters, type DropReason, increment } from './counters.ts';

/** Connections that have shown no token yet. Each has a deadline, and a full room loses its oldest, never a newcomer. */
export class WaitingRoom {
  private readonly waiting = new Map<unknown, { close: () => void; deadline: NodeJS.Timeout }>();

  constructor(
    private readonly capacity: number,
    private readonly counters: Counters,
  ) {}

  get size(): number {
    return this.waiting.size;
  }

  enter(key: unknown, patience: number, close: () => void): void {
    this.leave(key);
    const [oldest] = this.waiting.keys();
    if (this.waiting.size >= this.capacity) this.evict(oldest, 'crowded');
    this.waiting.set(key, { close, deadline: setTimeout(() => this.evict(key, 'noHello'), patience) });
  }

  leave(key: unknown): void {
    clearTimeout(this.waiting.get(key)?.deadline);
    this.waiting.delete(key);
  }

  private evict(key: unknown, reason: DropReason): void {
    const waiter = this.waiting.get(key);
    this.leave(key);
    increment(this.counters.dropped, reason);
    waiter?.close();
  }
}
