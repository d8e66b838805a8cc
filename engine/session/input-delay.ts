import { longestInputDelay, type MatchSettings, stepLength } from '../settings.ts';

/** Five seconds of probes. */
const REMEMBERED = 25;
/** The slowest of them are taken for accidents: a late timer, or a moment in a queue. */
const DISREGARDED = 2;
/** The steps of time that a command should have to spare: less raises the delay, and more would allow a lower one. */
const SPARE = { least: 0.5, most: 1 } as const;
/** The delay falls only when it has not been needed for this many ms. */
const HOLD = 5000;
/** A silence of this many ms is an outage, which no delay would have helped. */
export const OUTAGE = 1000;

/** The steps between issuing a command and running it: fixed, or the fewest that keep this player's on time. */
export class InputDelay {
  steps: number;
  private readonly trips: number[] = [];
  private neededAt = Number.NEGATIVE_INFINITY;
  private outageEndedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly settings: MatchSettings) {
    this.steps = settings.inputDelay;
  }

  handleOutageEnd(now: number): void {
    this.outageEndedAt = now;
  }

  /** `trip` is the relay's time at a probe's arrival, less this client's estimate of it at the sending. */
  handleProbe(trip: number, sentAt: number, now: number): void {
    const { trips, settings } = this;
    if (settings.autoInputDelay === undefined || sentAt < this.outageEndedAt) return;
    if (trips.push(trip) > REMEMBERED) trips.shift();
    const longTrip = [...trips].sort((a, b) => b - a)[Math.min(DISREGARDED, trips.length - 1)];
    // With this delay, a command that is issued at the very end of a step just makes it, and so does a first repeat.
    const bare = (longTrip - settings.timeout) / stepLength(settings);
    const [needed, ample] = [SPARE.least, SPARE.most].map((spare) =>
      Math.min(Math.max(Math.ceil(bare + spare), settings.inputDelay), longestInputDelay(settings)),
    );
    if (needed >= this.steps) {
      this.steps = needed;
      this.neededAt = now;
    } else if (ample < this.steps && now - this.neededAt >= HOLD) this.steps = needed;
  }
}
