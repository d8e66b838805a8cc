import { expect, test } from 'vitest';
import { failedMatch, measureCell, measureMatch } from './index.ts';
import { ASKED, cellWith, command, measure, quietMatch, simulatorWindows } from './record.fixture.ts';

const altered = (change) => cellWith([], change);
const verdict = ({ status, reasons }) => `${status}: ${reasons.join(' | ')}`;

test('a sound match is ok, and has its final hash', () => {
  expect(altered(() => {})).toMatchObject({ status: 'ok', reasons: [], warnings: [], finalHashes: ['00000abc'] });
});

test.each(['up', 'down'])('traffic that bypasses the %slink makes the cell invalid', (side) => {
  // More than the payload, as when a handshake and acknowledgements still take the link.
  const cell = altered(({ record }) => Object.assign(record.players[1].link[side], { deliveredBytes: 35_000 }));
  expect(verdict(cell)).toMatch(new RegExp(`^invalid: player 1: traffic bypassed the ${side}link[^|]*$`));
});

test.each([
  [20, 24.9, 'ok'],
  [20, 25.1, 'invalid'],
  [200, 219, 'ok'],
  [200, 221, 'invalid'],
  [200, 179, 'invalid'],
])('a median delay of %d ms asked and %d ms achieved is %s', (expectedP50, achievedP50, status) => {
  const cell = altered(({ record }) => Object.assign(record.players[0].link.down.delay, { expectedP50, achievedP50 }));
  expect(cell.status).toBe(status);
});

test("a median may miss by what the kernel's own draws of jitter give", () => {
  const status = (achievedP50) =>
    altered(({ record }) => Object.assign(record.players[0].link.up.delay, { achievedP50, expectedP50Deviation: 3 }))
      .status;
  expect([status(50), status(56)]).toEqual(['ok', 'invalid']);
});

function lossy(lost, expectedLost) {
  const match = quietMatch();
  const expectedLostVariance = expectedLost * (1 - expectedLost / 1000);
  Object.assign(match.record.players[0].link.up, { lost, expectedLost, expectedLostVariance });
  return match;
}

test('loss is held against what the settings imply for the packets sent', () => {
  expect(measure(lossy(125, 100)).cell.status).toBe('ok');
  expect(verdict(measure(lossy(0, 100)).cell)).toMatch(/^invalid: player 0: the uplink lost 0 of 1000 packets/);
  expect(measure(lossy(200, 100)).cell.status).toBe('invalid');
});

test('a small loss that never happens shows over the repeats', () => {
  expect(measure(lossy(0, 10)).cell.status).toBe('ok');
  const { cell } = measure(...Array.from({ length: 5 }, () => lossy(0, 10)));
  expect(verdict(cell)).toMatch(/^invalid: player 0, over all matches: the uplink lost 0 of 5000/);
});

test.each([
  [{ slowdown: 4 }, 0, /^invalid: player 0: the simulator was slowed 1× where 4× was asked$/],
  [{ slowdown: 4 }, 23, /^ok/],
  [{ slowdown: 4 }, 39, /^invalid/],
  [{ stepCost: 5 }, 0, /^invalid: player 0: a step took 0.05 ms where 5 ms was asked$/],
  [{ stepCost: 5 }, 594, /^ok/],
])('the throttle must reach the thread that simulates: %o with %d ms waited', (device, waited, expected) => {
  const cell = altered((match) => {
    Object.assign(match.plan.players[0].client.device, device);
    for (const window of simulatorWindows(match, 0)) window.waited = waited;
  });
  expect(verdict(cell)).toMatch(expected);
});

test.each([
  [2000, 30, 'ok', []],
  [1000, 10, 'ok', []],
  [1000, 30, 'invalid', []],
  [400, 0, 'ok', ['player 0: in the match the host was slower than the device, so its work reads too long']],
])(
  'a device of score 500 is held against the host in the match: %i, %i ms waited',
  (hostScore, waited, status, warnings) => {
    const cell = altered((match) => {
      Object.assign(match.plan.players[0].client.device, { slowdown: 4, score: 500 });
      for (const window of simulatorWindows(match, 0)) Object.assign(window, { hostScore, waited });
    });
    expect(cell).toMatchObject({ status, warnings });
  },
);

test("a host that changes speed is held to the score at which the work was done, not to the seconds' mean", () => {
  const cell = altered((match) => {
    Object.assign(match.plan.players[0].client.device, { slowdown: 4, score: 500 });
    for (const window of simulatorWindows(match, 0)) {
      const [step, hostScore] = window.from < 2000 ? [90, 1000] : [10, 2500];
      Object.assign(window, { work: { step, copy: 0, hash: 0 }, hostScore, waited: step * (hostScore / 500 - 1) });
    }
  });
  expect(cell).toMatchObject({ status: 'ok', reasons: [] });
});

test('a match whose only hash check was in the warm-up is invalid', () => {
  const cell = altered(({ record }) => Object.assign(record.relay[0], { step: 30 }));
  expect(verdict(cell)).toMatch(/^invalid: no sealed hash was compared/);
});

test('a match that the host disturbed is invalid, and worth playing again', () => {
  const { plan, record } = quietMatch();
  record.disturbances.push('timers ran 80 ms late');
  const expected = { status: 'invalid', reasons: ['timers ran 80 ms late'], disturbed: true };
  expect(measureMatch(plan, record, null, 'browser')).toMatchObject(expected);
});

test('a client that crashes at the start fails the cell, and has no figures', () => {
  const cell = altered(({ record }) => Object.assign(record.players[1], { events: [], record: null }));
  expect(verdict(cell)).toBe('failed: player 1: the client handed over no record');
  expect(cell.players[1].metrics).toMatchObject({
    'commands.issued': null,
    wavesPerSecond: null,
    'staleness.p50': null,
  });
});

test('a command with no outcome, or with two, fails the cell', () => {
  const [issued, judged] = command(0, 1100, 'cancel', 'onTime');
  expect(verdict(cellWith([issued]))).toMatch(/^failed: player 0: the ledger does not balance/);
  expect(cellWith([issued, judged, judged]).status).toBe('failed');
});

test('a link that stays dead through the drain is invalid, unless the relay had dropped the player', () => {
  const events = command(0, 2900, 'cancel', 'unresolved');
  expect(verdict(cellWith(events))).toMatch(/^invalid: player 0: .*no verdict after the drain/);
  const dropped = cellWith(events, ({ record }) =>
    record.relay.push({ kind: 'left', at: 2950, player: 0, reason: 'silent' }),
  );
  expect(dropped).toMatchObject({ status: 'ok', warnings: [expect.stringMatching(/dropped by the relay as silent/)] });
});

test('a desync outranks a crash, which outranks an invalid match, and each reason names its match', () => {
  const [disturbed, desynced] = [quietMatch(), quietMatch()];
  disturbed.record.disturbances.push('late timers');
  desynced.record.relay.push({ kind: 'desync', at: 2000, step: 90, atFault: null });
  const [invalid, desync] = [disturbed, desynced].map(({ plan, record }) =>
    measureMatch(plan, record, null, 'browser'),
  );
  const failed = failedMatch(disturbed.plan, 'the worker died');
  expect(verdict(measureCell(ASKED, [invalid, failed]).cell)).toBe(
    'failed: match 1: the worker died | match 0: late timers',
  );
  const { cell, detail } = measureCell(ASKED, [invalid, failed, desync]);
  expect(cell).toMatchObject({ status: 'desync', desync: { match: 2, step: 90 } });
  expect(cell.finalHashes[1]).toBeNull();
  expect(detail.worst).toMatchObject({ match: 2, at: 1500 });
});
