// Node's timers count whole milliseconds and may fire early, and `Atomics.wait` would stop the sockets of the thread
// that calls it. So this thread does the waiting, and wakes the proxy's thread with a message.
import { parentPort, workerData } from 'node:worker_threads';
import { awaitDeadline, marginOf, type Timer } from './alarm.ts';
import { clock } from './clock.ts';

/** The proxy's thread notifies when it changes this. */
const deadline = workerData as BigInt64Array;
const timer: Timer = { now: clock, sleep: (wanted, ms) => Atomics.wait(deadline, 0, wanted, ms) };
const margin = marginOf(timer);

// The first message says that the thread is ready.
for (;;) {
  parentPort?.postMessage(null);
  awaitDeadline(timer, deadline, margin);
}
