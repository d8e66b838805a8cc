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
/**
 * After this many ms of waking, the sockets get a turn. Node reads only 32 datagrams in one, so an overloaded relay
 * would otherwise spend itself on repeating what the unread packets acknowledge.
 */
const SLICE = 0.25;

/** One timer for all matches: a packet then costs a comparison, where a timer each would cost rescheduling. */
export class AlarmClock {
  private readonly sleepers = new Set<Sleeper>();
  private timer: NodeJS.Timeout | undefined;
  /** Minus infinity during a round, at whose end the alarm is set anew. */
  private ringsAt = Number.POSITIVE_INFINITY;

  add(sleeper: Sleeper): void {
    this.sleepers.add(sleeper);
    this.notice(sleeper.wakeAt);
  }

  remove(sleeper: Sleeper): void {
    this.sleepers.delete(sleeper);
    if (this.sleepers.size > 0 || this.ringsAt === Number.NEGATIVE_INFINITY) return;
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
    this.timer = setTimeout(
      () => this.goRound(this.sleepers.values()),
      Math.max(1, Math.ceil(ringsAt - performance.now())),
    );
  }

  private goRound(rest: IterableIterator<Sleeper>): void {
    this.ringsAt = Number.NEGATIVE_INFINITY;
    let now = performance.now();
    const until = now + SLICE;
    for (const sleeper of rest) {
      if (sleeper.wakeAt > now) continue;
      sleeper.wake(now);
      now = performance.now();
      if (now < until) continue;
      setImmediate(() => this.goRound(rest));
      return;
    }
    let earliest = Number.POSITIVE_INFINITY;
    for (const { wakeAt } of this.sleepers) if (wakeAt < earliest) earliest = wakeAt;
    this.ringsAt = Number.POSITIVE_INFINITY;
    this.notice(earliest);
  }
}
