import { expect, test } from 'vitest';
import { awaitDeadline, marginOf } from './alarm.ts';

/** A host on which a sleep ends at the first tick after its time, plus what `delays` holds. Reading the clock takes 10 µs. */
function host(tick, delays = []) {
  const timer = {
    time: 1003,
    slept: 0,
    now: () => (timer.time += 0.01),
    sleep(_, ms) {
      const end = Math.ceil((timer.time + ms) / tick) * tick + (delays.shift() ?? 0);
      timer.slept += end - timer.time;
      timer.time = end;
    },
  };
  return timer;
}

function ring(timer, waits) {
  const deadline = new BigInt64Array(new SharedArrayBuffer(8));
  const margin = marginOf(timer);
  const [start, slept] = [timer.time, timer.slept];
  const lateness = waits.map((wait) => {
    deadline[0] = BigInt(Math.ceil((timer.time + wait) * 1000));
    const due = Number(deadline[0]) / 1000;
    awaitDeadline(timer, deadline, margin);
    return timer.time - due;
  });
  return { margin, lateness, asleep: (timer.slept - slept) / (timer.time - start) };
}

const WAITS = Array.from({ length: 100 }, (_, index) => 0.3 + 1.37 * index);

test.each([15.625, 4, 1])(
  'the alarm is punctual on a timer that ticks every %d ms, and sleeps where it can',
  (tick) => {
    const { lateness, asleep } = ring(host(tick), WAITS);
    expect(Math.min(...lateness)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...lateness)).toBeLessThan(0.05);
    expect(asleep).toBeGreaterThan(0.8);
  },
);

test('the alarm does not spin on a precise timer, even if a busy host delays most sleeps', () => {
  expect(ring(host(0.05, [9, 4, 12, 3, 7, 5]), WAITS).margin).toBe(0);
});
