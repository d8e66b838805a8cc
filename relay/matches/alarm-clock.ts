export interface Sleeper {
  /** On the clock of `performance.now`. Whoever lowers it outside `wake` calls `AlarmClock.notice`. */
  readonly wakeAt: number;
  wake(now: number): void;
}

/**
 * Waking the process costs more than a match's tick, so with many matches the alarm rings on a grid of up to this
 * many ms. Only repeats and idle seals wait for it: verdicts and new commands never do.
 */
const COARSEST_GRID = 4;
const SLEEPERS_PER_MS = 4;

/** One timer for all matches: a packet then costs a comparison, where a timer each would cost rescheduling. */
export class AlarmClock {
  private readonly sleepers = new Set<Sleeper>();
  private timer: NodeJS.Timeout | undefined;
  private ringsAt = Number.POSITIVE_INFINITY;

  add(sleeper: Sleeper): void {
    this.sleepers.add(sleeper);
    this.notice(sleeper.wakeAt);
  }

  remove(sleeper: Sleeper): void {
    this.sleepers.delete(sleeper);
    if (this.sleepers.size > 0) return;
    clearTimeout(this.timer);
    this.ringsAt = Number.POSITIVE_INFINITY;
  }

  notice(wakeAt: number): void {
    if (wakeAt >= this.ringsAt) return;
    const grid = Math.min(COARSEST_GRID, Math.ceil(this.sleepers.size / SLEEPERS_PER_MS));
    const ringsAt = Math.ceil(wakeAt / grid) * grid;
    if (ringsAt >= this.ringsAt) return;
    clearTimeout(this.timer);
    this.ringsAt = ringsAt;
    this.timer = setTimeout(this.ring, Math.max(1, Math.ceil(ringsAt - performance.now())));
  }

  private readonly ring = (): void => {
    const now = performance.now();
    let earliest = Number.POSITIVE_INFINITY;
    for (const sleeper of this.sleepers) {
      if (sleeper.wakeAt <= now) sleeper.wake(now);
      if (sleeper.wakeAt < earliest) earliest = sleeper.wakeAt;
    }
    this.ringsAt = Number.POSITIVE_INFINITY;
    this.notice(earliest);
  };
}
