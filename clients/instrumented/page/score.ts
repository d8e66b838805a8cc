const BODIES = 2048;
const FIELDS = 4;
const ARENA = 1 << 20;
/** Long against a phone's 1 ms timer, short against the scheduler's pauses. */
const SLICE_MS = 20;

/** For a real device, in ms. A phone takes a moment to move work to its fastest core. */
export const DEVICE_SCORING_TIME = 4000;

/** Turns rounds per ms into Lighthouse's `benchmarkIndex`; docs/devices.md tells how it was found. */
const SCORE_PER_ROUND_RATE = 49;

/** What a rollback engine does all day: integer arithmetic with branches over a flat state, a copy and a hash. */
function round(state: Int32Array, snapshot: Int32Array): void {
  for (let body = 0; body < state.length; body += FIELDS) {
    for (let axis = body; axis < body + 2; axis++) {
      const position = state[axis] + state[axis + 2];
      if (position < 0 || position > ARENA) state[axis + 2] = -state[axis + 2];
      else state[axis] = position;
    }
  }
  snapshot.set(state);
  let hash = 0;
  for (let index = 0; index < snapshot.length; index++) hash = Math.imul(hash ^ snapshot[index], 0x01000193);
  // Feeding the hash back keeps the compiler from dropping it.
  state[0] = hash & (ARENA - 1);
}

export class ScoreLoop {
  private readonly state = Int32Array.from({ length: BODIES * FIELDS }, (_, index) =>
    index % FIELDS < 2 ? (index * 7919) % ARENA : 1 + ((index * 31) % 4096),
  );
  private readonly snapshot = new Int32Array(this.state.length);

  run(rounds: number): void {
    for (let done = 0; done < rounds; done++) round(this.state, this.snapshot);
  }

  /** The score of this many rounds, by a clock in ms other than the wall's. */
  scoreBy(clock: () => number, rounds: number): number {
    const start = clock();
    this.run(rounds);
    return (SCORE_PER_ROUND_RATE * rounds) / (clock() - start);
  }

  /** The calling thread's score over batches of this many rounds, for at least `duration` ms. */
  score(batch: number, duration = 0): number {
    const start = performance.now();
    for (let rounds = batch; ; rounds += batch) {
      this.run(batch);
      const time = performance.now() - start;
      if (time >= duration) return (SCORE_PER_ROUND_RATE * rounds) / time;
    }
  }
}

/**
 * Scores the calling thread's CPU. Other work on the host can only slow a slice, so the score is that of a fast one:
 * the second fastest, lest one slice gain from the timer's grain.
 */
export function measureScore(duration: number): number {
  const loop = new ScoreLoop();
  const scores: number[] = [];
  const end = performance.now() + duration;
  while (scores.length < 3 || performance.now() < end) scores.push(loop.score(4, SLICE_MS));
  return Math.round(scores.sort((a, b) => b - a)[1]);
}
