import { type Device, slowdownOn } from '../player-plan.ts';
import { measureScore, ScoreLoop } from './score.ts';

// How a page is slowed to a device: its Worker sleeps, its frames are withheld, and both follow the host's speed.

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

/** In ms. A throttled run is long against a sleep's overshoot, and short against the host's interruptions. */
const TRIAL = { run: 6, all: 400 } as const;
/** So many are long against the clock's grain. */
const LEAST_UNITS = 8;

/**
 * Times the same work with and without the throttle, from outside, and so trusts none of its books. `throttled` does
 * that many units. The two take turns, and the fastest run of each counts: other work on the host can only slow one.
 */
export function slowdownOfFixedWork(
  asked: number,
  unit: () => void,
  throttled: (units: number) => void,
  now = (): number => performance.now(),
): number {
  const timeOf = (run: (units: number) => void, units: number): number => {
    const start = now();
    run(units);
    return now() - start;
  };
  const bare = (units: number): void => {
    for (let done = 0; done < units; done++) unit();
  };
  const fastest = { bare: Infinity, throttled: Infinity };
  for (let units = LEAST_UNITS, end = now() + TRIAL.all; now() < end; ) {
    fastest.bare = Math.min(fastest.bare, timeOf(bare, units) / units);
    fastest.throttled = Math.min(fastest.throttled, timeOf(throttled, units) / units);
    units = Math.max(LEAST_UNITS, Math.ceil(TRIAL.run / asked / Math.max(fastest.bare, 0.001)));
  }
  return fastest.throttled / fastest.bare;
}

/** Of a headless browser's display. */
const REFRESH_RATE = 60;

/** Chooses the display's refreshes on which a device would draw. Times are in ms. */
export class FramePacer {
  /** The time between two refreshes. */
  readonly refresh: number;
  /** The display is too slow for this device, so a timer stands in for it. */
  readonly needsTimer: boolean;
  private dueAt = Number.NEGATIVE_INFINITY;
  private busyUntil = Number.NEGATIVE_INFINITY;

  constructor(private readonly device: Pick<Device, 'frameRate' | 'slowdown' | 'score'>) {
    this.needsTimer = device.frameRate > REFRESH_RATE;
    this.refresh = 1000 / Math.max(device.frameRate, REFRESH_RATE);
  }

  isDue(now: number): boolean {
    return now >= this.busyUntil && now >= this.dueAt - this.refresh / 2;
  }

  /** A page's thread may not sleep, so a slow device shows as frames withheld until it would have done the work. */
  drew(at: number, cost: number, hostScore?: number): void {
    const period = 1000 / this.device.frameRate;
    this.dueAt = (at - this.dueAt > this.refresh ? at : this.dueAt) + period;
    this.busyUntil = at + cost * slowdownOn(this.device, hostScore);
  }
}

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
  private probes = 0;

  /** The first score is taken while pages load, and can be a third of the true one. So the first probe replaces it. */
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
    this.score /= 1 + (stretch - 1) / Math.min(++this.probes, MEMORY);
  }
}
