import { type Device, slowdownOn } from '../player-plan.ts';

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
