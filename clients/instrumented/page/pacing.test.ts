import { expect, test } from 'vitest';
import { LatenessMeter } from './lateness.ts';
import { FramePacer, SpeedGauge, slowdownOfFixedWork, Throttle } from './pacing.ts';

/** Charges `owed` ms a thousand times. Returns the time really slept and the time booked. */
function throttled(owed, sleep) {
  let slept = 0;
  let booked = 0;
  const throttle = new Throttle((time) => {
    const taken = sleep(time, slept);
    slept += taken;
    return taken;
  });
  for (let unit = 0; unit < 1000; unit++) booked += throttle.charge(owed) + throttle.pay();
  return { slept, booked };
}

test.each([0.01, 0.3, 5])('sleeps that overshoot by 0.1 ms still add up to %f ms each', (owed) => {
  const { slept, booked } = throttled(owed, (time) => time + 0.1);
  expect(Math.abs(slept - 1000 * owed)).toBeLessThan(0.11);
  expect(booked).toBeCloseTo(1000 * owed);
});

test('a throttle whose sleep does nothing books no waiting', () => {
  expect(throttled(1, () => 0).booked).toBe(0);
});

test('a long stall is booked as waiting, and buys only a little free running', () => {
  const { slept, booked } = throttled(1, (time, before) => (before === 0 ? 501 : time));
  expect([slept, booked]).toEqual([1475, 1475]);
});

test.each([
  ['is as long as it says', 1, 6],
  ['is half as long as it says', 0.5, 3.5],
])('fixed work shows the true slowdown of a throttle whose sleep %s', (_, share, slowdown) => {
  let now = 0;
  const unit = () => (now += 0.02);
  const throttle = new Throttle((time) => {
    now += share * time;
    return time;
  });
  const throttled = (units) => {
    for (let done = 0; done < units; done++) unit() + throttle.charge(5 * 0.02) + throttle.pay();
  };
  expect(slowdownOfFixedWork(6, unit, throttled, () => now)).toBeCloseTo(slowdown);
});

/** The gauge's score after some seconds on a host whose probes give `scoreAt` that time. */
function gauged(seconds, scoreAt) {
  let now = 0;
  const gauge = new SpeedGauge(2000, { score: () => scoreAt(now) });
  for (; now < 1000 * seconds; now += 10) gauge.probeIfDue(now);
  return gauge.score;
}

test.each([700, 3000])('the gauge follows a host from 2000 to %i within seconds', (score) => {
  expect(gauged(6, (now) => (now < 2000 ? 2000 : score)) / score).toBeCloseTo(1, 1);
});

test('the gauge forgets at once a score that was taken while the pages loaded', () => {
  expect(gauged(0.1, () => 6000)).toBeCloseTo(6000);
});

test('the gauge takes the mean time of a host that flickers, and little from an interrupted probe', () => {
  expect(gauged(10, (now) => (now % 200 < 100 ? 1000 : 2000)) / (4000 / 3)).toBeCloseTo(1, 1);
  expect(gauged(1, (now) => (now === 900 ? 20 : 2000))).toBeCloseTo(2000 / 1.1);
});

function framesInASecond(device, cost, hostScore) {
  const pacer = new FramePacer(device);
  let frames = 0;
  for (let refresh = 0; refresh * pacer.refresh < 9999; refresh++) {
    const now = refresh * pacer.refresh + (refresh % 3);
    if (!pacer.isDue(now)) continue;
    pacer.drew(now, cost, hostScore);
    frames++;
  }
  return frames / 10;
}

test.each([1, 24, 30, 45, 60, 120])(
  'a device of %i frames a second draws that many on jittery refreshes',
  (frameRate) => {
    expect(framesInASecond({ frameRate, slowdown: 1 }, 0.5)).toBeCloseTo(frameRate, 0);
  },
);

test('a frame that would take a slow device 20 ms halves its frame rate', () => {
  expect(framesInASecond({ frameRate: 60, slowdown: 10 }, 2)).toBe(30);
  expect(framesInASecond({ frameRate: 60, slowdown: 1, score: 200 }, 2, 2000)).toBe(30);
});

test('lateness counts in the measured time only, a stall into it included', () => {
  const meter = new LatenessMeter({ from: 1000, to: 2000 });
  meter.start(500);
  meter.woke(600, 1400);
  meter.woke(1450, 1550);
  for (let at = 1600; at < 1699; at++) meter.woke(at, at + 0.9);
  meter.woke(2600, 3600);
  expect(meter.summary()).toEqual({ count: 100, p95: 1, max: 100 });
});
