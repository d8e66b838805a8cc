export interface Sleeper {
  /** On the clock of `performance.now`. Whoever lowers it outside `wake` calls `AlarmClock.notice`. */
  readonly wakeAt: number;
  wake(now: number): void;
}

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
    clearTimeout(this.timer);
    this.ringsAt = wakeAt;
    this.timer = setTimeout(this.ring, Math.max(1, Math.ceil(wakeAt - performance.now())));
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
