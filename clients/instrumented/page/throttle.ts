/** A wait that overran shortens the next ones, by this many ms at most. */
const MAX_CREDIT = 25;

/**
 * Slows a thread by making it sleep, which costs the host no CPU. Every sleep overshoots a little, so the throttle
 * keeps a balance, and is right on average however short the work.
 */
export class Throttle {
  /** In ms; below 0 after an overshoot. */
  owed = 0;

  /** `sleep` blocks for about that many ms, and returns how long it took by the clock. */
  constructor(private readonly sleep: (time: number) => number) {}

  /** Adds to the debt. Returns how much of it earlier overshoots have already waited. */
  charge(time: number): number {
    const prepaid = Math.min(time, Math.max(0, -this.owed));
    this.owed += time;
    return prepaid;
  }

  /** Sleeps off the debt. Returns the time slept, but for an overshoot that later charges will take up. */
  pay(): number {
    const { owed } = this;
    if (owed <= 0) return 0;
    const slept = this.sleep(owed);
    const credit = Math.min(Math.max(0, slept - owed), MAX_CREDIT);
    this.owed = slept < owed ? owed - slept : -credit;
    return slept - credit;
  }
}
