import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RelayClock } from './relay-clock.ts';

/** The relay's clock is 5,000 ms ahead of the client's, and gains `drift`. */
function probe(clock, at, up, down, drift = 0) {
  clock.pong(clock.ping(at), 5000 + (at + up) * (1 + drift), at + up + down);
}

test('the shortest round trip is trusted through an outage that queues one direction', () => {
  const clock = new RelayClock();
  probe(clock, 0, 20, 20);
  for (let at = 200; at < 8000; at += 1000) probe(clock, at, 800, 20);
  expect(clock.read(9000)).toBeCloseTo(14_000, 6);
});

test('a clock that drifts by 1% stays within a step', () => {
  const clock = new RelayClock();
  for (let at = 0; at < 60_000; at += 200) {
    probe(clock, at, 40, 40, 0.01);
    expect(Math.abs(clock.read(at + 80) - (5000 + (at + 80) * 1.01))).toBeLessThan(16);
  }
});

test('a duplicated answer is no second probe', () => {
  const clock = new RelayClock();
  const id = clock.ping(0);
  expect([clock.pong(id, 10, 20), clock.pong(id, 10, 90)]).toEqual([20, undefined]);
});

test('the estimate never runs back, whatever the probes say', () => {
  const answer = fc.record({ rtt: fc.nat(500), relayTime: fc.nat(100_000) });
  fc.assert(
    fc.property(fc.array(answer, { minLength: 2, maxLength: 50 }), (answers) => {
      const clock = new RelayClock();
      let now = 0;
      const readings = answers.map(({ rtt, relayTime }) => {
        const id = clock.ping(now);
        now += rtt;
        clock.pong(id, relayTime, now);
        return clock.read(now);
      });
      expect(readings).toEqual(readings.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});
