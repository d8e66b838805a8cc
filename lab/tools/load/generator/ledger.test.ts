import { expect, it } from 'vitest';
import { Ledger } from './ledger.ts';

const SLICES = [
  { from: 100, to: 200 },
  { from: 200, to: 300 },
];
const command = { player: 0, sequence: 7 };

/** The counts of one command among three players, after `play`. */
function fateOf(play) {
  const ledger = new Ledger(SLICES, 3);
  ledger.sent(command, 150, 150);
  play(ledger);
  ledger.close();
  const [{ late, dropped, lost }] = ledger.takeTallies();
  return { late, dropped, lost };
}

it('files a command under the time it was due, and keeps the lag apart from the latency', () => {
  const ledger = new Ledger(SLICES, 2);
  ledger.sent({ player: 1, sequence: 0 }, 99, 120);
  ledger.sent(command, 190, 230);
  ledger.received({ player: 1, sequence: 0 }, 0, 125);
  ledger.received(command, 1, 233);
  expect(ledger.isSettled).toBe(false);
  ledger.judged(command, 'onTime');
  expect(ledger.isSettled).toBe(true);
  expect(ledger.takeTallies()).toMatchObject([{ slice: 0, sent: 1, lags: [40], latencies: [3] }]);
  expect(ledger.takeTallies()).toEqual([]);
});

it.each([
  ['onTime', 2, { late: 0, dropped: 0, lost: 0 }],
  ['onTime', 1, { late: 0, dropped: 0, lost: 1 }],
  ['deferred', 2, { late: 1, dropped: 0, lost: 0 }],
  ['deferred', 0, { late: 1, dropped: 0, lost: 1 }],
  ['cancelled', 0, { late: 1, dropped: 0, lost: 0 }],
  ['dropped', 0, { late: 0, dropped: 1, lost: 0 }],
  [null, 0, { late: 0, dropped: 1, lost: 0 }],
  [null, 1, { late: 0, dropped: 0, lost: 1 }],
])('counts a command with the verdict %s that reached %d of two others as %j', (verdict, receipts, expected) => {
  const play = (ledger) => {
    if (verdict) ledger.judged(command, verdict);
    for (let count = 0; count < receipts; count++) ledger.received(command, 1 + count, 151);
  };
  expect(fateOf(play)).toEqual(expected);
});

it('owes a command only to those who were in the match when it was sent, and still are', () => {
  const ledger = new Ledger(SLICES, 3);
  ledger.excuse(1);
  ledger.sent(command, 150, 150);
  ledger.judged(command, 'onTime');
  ledger.received(command, 1, 190);
  ledger.joined(1, 400, 195);
  expect(ledger.isSettled).toBe(false);
  ledger.excuse(2);
  expect(ledger.isSettled).toBe(true);
  expect(ledger.takeTallies()).toMatchObject([{ latencies: [], joinTimes: [400], lost: 0 }]);
});

it('loses no error that falls outside the measured time', () => {
  const ledger = new Ledger(SLICES, 2);
  ledger.failed('early', 0);
  ledger.failed('late', 999);
  expect(ledger.takeTallies().map(({ slice, errors }) => [slice, ...errors])).toEqual([
    [0, 'early'],
    [1, 'late'],
  ]);
});
