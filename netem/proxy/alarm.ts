export interface Timer {
  now(): number;
  /** Returns after about `ms`, or once the deadline is no longer `wanted`. */
  sleep(wanted: bigint, ms: number): void;
}

const PROBE_MS = 1;
const MOST_PROBES = 8;
/** A timer that can be this punctual is trusted. */
const PUNCTUAL_MS = 0.5;

/**
 * How long before a deadline to stop sleeping: 0 for a precise timer, and a little over one tick for a coarse one, as
 * on Windows, which ticks every 15.6 ms. A busy host makes some sleeps late, but a coarse timer all of them.
 * No deadline may be set meanwhile.
 */
export function marginOf(timer: Timer): number {
  const sleep = (): number => {
    const start = timer.now();
    timer.sleep(0n, PROBE_MS);
    return timer.now() - start;
  };
  // The first sleep may begin anywhere within a tick.
  sleep();
  const lengths: number[] = [];
  while (lengths.length < MOST_PROBES) {
    lengths.push(sleep());
    if (Math.min(...lengths) < PROBE_MS + PUNCTUAL_MS) return 0;
  }
  return lengths.sort((a, b) => a - b)[MOST_PROBES / 2] + PROBE_MS;
}

/** Returns at the time in `deadline`, which is in whole microseconds and 0 for never, and clears it. */
export function awaitDeadline(timer: Timer, deadline: BigInt64Array, margin: number): void {
  for (;;) {
    const wanted = Atomics.load(deadline, 0);
    const left = wanted === 0n ? Number.POSITIVE_INFINITY : Number(wanted) / 1000 - timer.now();
    if (left > margin) timer.sleep(wanted, left - margin);
    else if (left <= 0 && Atomics.compareExchange(deadline, 0, wanted, 0n) === wanted) return;
  }
}
