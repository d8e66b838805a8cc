/** Turns the time that is left into matches, at the pace of those played so far. Times are in ms. */
export class Budget {
  played = 0;
  private since = { time: 0, played: 0 };

  constructor(private readonly deadline: number) {}

  /** The first matches wait for threads and compilers, so they say nothing of the pace. */
  warmedUp(): void {
    this.since = { time: performance.now(), played: this.played };
  }

  affordable(): number {
    const pace = (performance.now() - this.since.time) / (this.played - this.since.played);
    return Math.max(0, Math.floor((this.deadline - performance.now()) / pace));
  }
}
