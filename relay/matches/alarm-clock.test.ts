import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { AlarmClock } from './alarm-clock.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function sleeperIn(clock, wakeAt, work = () => {}) {
  const sleeper = {
    wakeAt,
    woken: [],
    wake(now) {
      sleeper.woken.push(now);
      sleeper.wakeAt = Number.POSITIVE_INFINITY;
      work();
    },
  };
  clock.add(sleeper);
  return sleeper;
}

it('wakes each sleeper at its time, also when that has moved forward', () => {
  const clock = new AlarmClock();
  const [early, late, moved] = [10, 500, 900].map((time) => sleeperIn(clock, time));
  vi.advanceTimersByTime(20);
  moved.wakeAt = 30;
  clock.notice(30);
  vi.advanceTimersByTime(1000);
  expect([early.woken, moved.woken, late.woken]).toEqual([[10], [30], [500]]);
});

it('wakes a crowd together, never early and at most 4 ms late', () => {
  const clock = new AlarmClock();
  const times = Array.from({ length: 100 }, (_, index) => 200 - index * 0.37);
  const sleepers = times.map((time) => sleeperIn(clock, time));
  vi.advanceTimersByTime(300);
  const delays = sleepers.map(({ woken }, index) => woken[0] - times[index]);
  expect(delays.filter((delay) => !(delay >= 0 && delay <= 4))).toEqual([]);
  expect(new Set(sleepers.flatMap(({ woken }) => woken)).size).toBe(10);
});

it('gives the sockets a turn between slow sleepers, and still wakes them all', () => {
  const clock = new AlarmClock();
  const order = [];
  let time = 10;
  const now = vi.spyOn(performance, 'now').mockImplementation(() => time);
  const work = () => {
    time += 1;
    order.push('wake');
    setImmediate(() => order.push('sockets'));
  };
  for (let count = 0; count < 3; count++) sleeperIn(clock, 10, work);
  vi.runAllTimers();
  now.mockRestore();
  expect(order).toEqual(['wake', 'sockets', 'wake', 'sockets', 'wake', 'sockets']);
});

it('leaves no timer behind its last sleeper', () => {
  const clock = new AlarmClock();
  clock.remove(sleeperIn(clock, 1000));
  expect(vi.getTimerCount()).toBe(0);
});
