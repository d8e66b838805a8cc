import { measureScore, ScoreLoop } from './score.ts';

/** In ms. */
const WARM_UP = 60;
const PROBE_PERIOD = 100;
/** Long against the clock's grain of 0.005. */
const PROBE_LENGTH = 0.06;
/** A probe weighs on the score until about this many others have followed it. */
const MEMORY = 10;
/** A probe that takes this many times the usual was interrupted, and counts as no longer than that. */
const MOST_STRETCH = 2;

/**
 * Follows the score of the thread's CPU during a match, for about a thousandth of its time. A core's speed changes by
 * half or more with its clock rate and with the work on its other hardware thread.
 */
export class SpeedGauge {
  private probedAt = Number.NEGATIVE_INFINITY;

  constructor(
    public score = measureScore(WARM_UP),
    private readonly loop: Pick<ScoreLoop, 'score'> = new ScoreLoop(),
  ) {}

  /** Call it between two pieces of work, so that it meets the core as they do. */
  probeIfDue(now: number): void {
    if (now - this.probedAt < PROBE_PERIOD) return;
    this.probedAt = now;
    // The first round fills the caches.
    this.loop.score(1);
    const stretch = Math.min(this.score / this.loop.score(1, PROBE_LENGTH), MOST_STRETCH);
    this.score /= 1 + (stretch - 1) / MEMORY;
  }
}
