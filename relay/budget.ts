/** A token bucket that can go into debt, so that a sender who keeps overdrawing it can be told from one burst. */
export class Budget {
  private balance: number;
  private updatedAt = 0;

  /** `burst` and `maxDebt` are in seconds at `perSecond`. */
  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
    private readonly maxDebt = 0,
  ) {
    this.balance = perSecond * burst;
  }

  get isExhausted(): boolean {
    return this.balance <= -this.maxDebt * this.perSecond;
  }

  /** Charges the cost either way, and says whether it was covered. */
  spend(now: number, cost = 1): boolean {
    const earned = ((now - this.updatedAt) * this.perSecond) / 1000;
    const left = Math.min(this.balance + earned, this.perSecond * this.burst) - cost;
    this.updatedAt = now;
    this.balance = Math.max(left, -this.maxDebt * this.perSecond);
    return left >= 0;
  }
}
