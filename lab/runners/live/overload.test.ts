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

/** The game's round trip on a link that should take 40 ms, with frames that each take `drawing` ms. */
function disturbancesAt(rtt, { network = {}, lost = 0, drawing = 0 } = {}) {
  const direction = { lateness: null, lost, delay: { expectedP50: 20 } };
  const events = [
    ...[2000, 3000, 4000].map((at) => ({ kind: 'probe', at, rtt })),
    { kind: 'frame', at: 2000 },
    { kind: 'sessionWindow', from: 2000, to: 3000, work: { view: drawing } },
  ];
  const plan = planOf({ network: { rtt: '40ms', ...network } });
  return disturbancesOf(plan, [{ events, page: null, link: { up: direction, down: direction } }]);
}

test('small delays that add up to a long round trip are a disturbance', () => {
  expect(disturbancesAt(51)).toEqual([expect.stringMatching('its round trip took 51 ms on a link of 40 ms')]);
  expect([48, 48.5].map((rtt) => disturbancesAt(rtt).length)).toEqual([0, 1]);
});

test.each([
  ["the game's own slow frames", 51, { drawing: 6 }],
  ['resending', 51, { lost: 1 }],
  ['jitter', 51, { network: { jitter: '10ms' } }],
  ['a queue in the transport', 300, {}],
])('a round trip that is long because of %s is not blamed on the host', (_, rtt, cause) => {
  expect(disturbancesAt(rtt, cause)).toEqual([]);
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
