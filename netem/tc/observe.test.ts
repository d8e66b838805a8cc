import { expect, test } from 'vitest';
import { lossBeyondChance, observeLink } from '../index.ts';
import { planOf, sendSteadily, startedLink } from '../link.fixture.ts';

/** The model, on another seed, stands in for a kernel that was set to `actual`. */
function observed(asked, actual) {
  const sent = sendSteadily(startedLink({ netem: actual }, { seed: 7 }).up, { count: 4000, perSecond: 200 });
  const up = sent.map(({ sentAt, arrivals }) => ({ sentAt, frameBytes: 106, leftAt: arrivals[0] ?? null }));
  return observeLink(planOf({ netem: asked }), 0, { up, down: [] }).up;
}

test('a kernel that does as asked is within chance', () => {
  const { delay, ...counts } = observed('delay 50ms 50ms loss 5%', 'delay 50ms 50ms loss 5%');
  expect(lossBeyondChance(counts)).toBe(false);
  expect(delay.achievedP50).not.toBe(delay.expectedP50);
  expect(delay.expectedP50Deviation).toBeCloseTo(50 / Math.sqrt(3800), 0.3);
});

test('a kernel that does something else shows it', () => {
  const { delay, ...counts } = observed('delay 50ms loss 5%', 'delay 10ms');
  expect(lossBeyondChance(counts)).toBe(true);
  expect(delay).toMatchObject({ expectedP50: 50, achievedP50: 10, expectedP50Deviation: 0 });
});

test('drops at a full queue are overflow, not loss', () => {
  const counts = observed('delay 1s limit 100 loss 5%', 'delay 1s limit 100 loss 5%');
  expect(counts.overflow).toBeGreaterThan(1800);
  expect(lossBeyondChance(counts)).toBe(false);
});
