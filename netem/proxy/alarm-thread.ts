// Node's timers count whole milliseconds and may fire early, and `Atomics.wait` would stop the sockets of the thread
// that calls it. So this thread does the waiting, and wakes the proxy's thread with a message.
import { parentPort, workerData } from 'node:worker_threads';
import { clock } from './clock.ts';

/** When to ring, in whole microseconds; 0 for never. The proxy's thread notifies when it changes this. */
const deadline = workerData as BigInt64Array;

for (;;) {
  const wanted = Atomics.load(deadline, 0);
  const wait = wanted === 0n ? Number.POSITIVE_INFINITY : Number(wanted) / 1000 - clock();
  if (wait > 0) Atomics.wait(deadline, 0, wanted, wait);
  else if (Atomics.compareExchange(deadline, 0, wanted, 0n) === wanted) parentPort?.postMessage(null);
}
