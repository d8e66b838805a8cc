import { expect, test } from 'vitest';
import { planOf } from '../sim/match.fixture.ts';
import { capacityFor } from './index.ts';
import { disturbancesOf } from './overload.ts';
import { throughLink } from './players/page.ts';

const QUIET = { count: 600, p95: 2.5, max: 30 };

/** A player of a 10 s match on a quiet host, but for what is given. */
function disturbances({ work = 400, running = 500, queued = 300, proxy = {}, ...threads }) {
  const lateness = { p50: 0.2, p99: 2, max: 30, ...proxy };
  const player = {
    events: [{ kind: 'simulatorWindow', from: 1000, to: 11_000, work: { step: work, copy: 0, hash: 0 } }],
    page: {
      lateness: { timers: QUIET, frames: QUIET, simulator: QUIET, ...threads },
      simulatorThread: { running, queued },
    },
    link: { up: { lateness: null }, down: { lateness } },
  };
  return disturbancesOf(planOf(), [player]);
}

test.each([
  ['the odd late wake-up', {}],
  ['a light game whose work reads a little long', { work: 60, running: 30 }],
  ['work that a virtual machine lost to its own host', { work: 900, queued: 10 }],
])('%s is no disturbance', (_, signs) => {
  expect(disturbances(signs)).toEqual([]);
});

test.each([
  [{ timers: { ...QUIET, p95: 16 } }, /its timers ran 16 ms late/],
  [{ frames: { ...QUIET, p95: 34 } }, /its frames ran 34 ms late/],
  [{ simulator: { ...QUIET, max: 400 } }, /its simulator stalled for 400 ms/],
  [{ proxy: { p99: 40 } }, /its link sent packets 40 ms late/],
  [{ work: 750 }, /its work reads 50% too long/],
])('%j is a disturbance, and is named', (signs, sentence) => {
  expect(disturbances(signs)).toEqual([expect.stringMatching(sentence)]);
});

test('matches at once follow the cores', () => {
  expect([1, 2, 4, 8, 16, 128].map((cores) => capacityFor(cores, 2))).toEqual([1, 1, 1, 3, 7, 8]);
});

test("the relay's answer names the link and no other way", () => {
  const answer =
    'v=0\r\na=candidate:1 1 UDP 1 10.0.0.1 9 typ host\r\na=candidate:2 1 UDP 1 ::1 9 typ host\r\na=end-of-candidates\r\n';
  expect(throughLink(answer, { host: '127.0.0.1', port: 7 }).match(/a=candidate.*/g)).toEqual([
    expect.stringContaining(' 127.0.0.1 7 typ host'),
  ]);
});
