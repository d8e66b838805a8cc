import { describeGameError, hangMessage } from '../plan/games/index.ts';
import { stackOfThread } from './stuck-thread.ts';

// A pulse is memory shared with a worker, which can send no message while a game is stuck in a loop.

/** Counts the game's steps; 0 until the game is loaded. */
export const STEPS = 0;
/** 1 once the worker's thread has ended. */
export const EXITED = 1;

/** The worker's `threadId`. */
export const THREAD = 2;

const LOOK_EVERY = 250;

export function createPulse(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
}

async function describeHang(threadId: number, patience: number): Promise<string> {
  const stack = await stackOfThread(threadId);
  return describeGameError({ message: hangMessage(stack, patience), stack });
}

/**
 * Calls `onDeath` if the worker ends, or takes no step for `patience` ms. Returns the way to stop watching.
 * It counts looks and not time, so a host that slept does not make a game look stuck.
 */
export function watchPulse(pulse: Int32Array, patience: number, onDeath: (reason: string) => void): () => void {
  let [lastSteps, still] = [0, 0];
  const timer = setInterval(() => {
    const steps = Atomics.load(pulse, STEPS);
    still = steps === lastSteps && steps !== 0 ? still + LOOK_EVERY : 0;
    lastSteps = steps;
    if (Atomics.load(pulse, EXITED)) onDeath('The game ended its thread, as process.exit() does.');
    else if (still >= patience) {
      clearInterval(timer);
      describeHang(Atomics.load(pulse, THREAD), patience).then(onDeath);
    }
  }, LOOK_EVERY);
  return () => clearInterval(timer);
}
