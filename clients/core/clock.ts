/**
 * Runs a piece of work and tells it the time, in ms. The work may have moved the driver's `nextWakeAt`, so the clock
 * reads that afterwards. It may also time the work, or put it off.
 */
export type Clock = (work: (now: number) => void) => void;

/** Calls a task after that many ms. Returns the timer, if it can be cleared. */
type Timer = (task: () => void, delay: number) => ReturnType<typeof setTimeout> | undefined;

/** One wake-up in real time, at the earliest time that was asked for. Times are those of `performance.now`. */
export class Alarm {
  private dueAt = Number.POSITIVE_INFINITY;
  private timer: ReturnType<Timer>;

  constructor(
    private readonly wake: (dueAt: number) => void,
    private readonly after: Timer = (task, delay) => setTimeout(task, delay),
  ) {}

  set(dueAt: number): void {
    if (dueAt >= this.dueAt) return;
    this.clear();
    this.dueAt = dueAt;
    const ring = (): void => {
      if (this.dueAt !== dueAt) return;
      this.dueAt = Number.POSITIVE_INFINITY;
      this.wake(dueAt);
    };
    this.timer = this.after(ring, Math.max(0, Math.ceil(dueAt - performance.now())));
  }

  clear(): void {
    clearTimeout(this.timer);
    this.dueAt = Number.POSITIVE_INFINITY;
  }
}
