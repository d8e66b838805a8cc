import { expect, it } from 'vitest';
import { measureCell } from '../index.ts';
import { ASKED, quietMatch } from '../record.fixture.ts';
import { compareHashes } from './hashes.ts';
import { measureForeignMatch } from './measure-match.ts';

/** The cell of a duel with 1 s of warm-up and 2 s measured, whose game has no probe until `alter` gives it one. */
function cellOf(alter = (_players, _plan) => {}) {
  const { plan, record } = quietMatch();
  const bytes = { up: 2000, down: 6000 };
  const players = record.players.map(({ link }) => ({
    link,
    gateway: {
      measured: bytes,
      played: bytes,
      total: bytes,
      udpBytesDown: 500,
      tunnels: ['localhost:80'],
      refused: [],
    },
    page: {
      ...{ frames: [900, 990, 1010, 1050], issued: [], shown: [], rollbacks: null, hashes: [], measures: [] },
      ...{ windows: [{ from: 1000, to: 3000, busy: 100 }], roundTrips: [{ at: 1500, rtt: 82 }] },
      ...{ slowdown: null, workers: null, webRtcBytes: 500, sockets: ['localhost:80'] },
    },
  }));
  alter(players, plan);
  return measureCell(ASKED, [measureForeignMatch(plan, { players })]).cell;
}

it('measures frames, CPU, bytes and the link without a probe, and leaves all else null', () => {
  const { status, metrics } = cellOf();
  expect(status).toBe('ok');
  expect(metrics).toMatchObject({
    'frameTime.mean': 30,
    cpuMsPerSecond: 50,
    bytesDownPerSecond: 3000,
    'link.rtt.p50': 82,
  });
  const measured = Object.keys(metrics).filter((name) => metrics[name] !== null);
  expect(measured.filter((name) => !/^(playedShare|frameTime|link|bytes|device|(hostC|c)puMs)/.test(name))).toEqual([]);
});

it('times a command of the measured time to its author and to others, also into the drain', () => {
  const { metrics, warnings } = cellOf(([author, other]) => {
    author.page.issued = [
      { id: 'early', at: 900 },
      { id: 'last', at: 2950 },
      { id: 'lost', at: 2000 },
    ];
    author.page.shown = [
      { id: 'early', at: 1400 },
      { id: 'last', at: 2960 },
      { id: 'lost', at: 2010 },
    ];
    other.page.shown = [
      { id: 'early', at: 1400 },
      { id: 'last', at: 3070 },
    ];
  });
  expect(metrics).toMatchObject({ 'commands.issued': 2, 'inputLatency.max': 10, 'deliveryLatency.mean': 120 });
  expect(warnings).toEqual([expect.stringMatching(/^player 1: it never showed 1 of/)]);
});

it('tells a game that had no rollback from one that reports none', () => {
  const { players } = cellOf(([{ page }]) => Object.assign(page, { rollbacks: [{ at: 500, depth: 9 }] }));
  expect(players.map(({ metrics }) => metrics.rollbacksPerSecond)).toEqual([0, null]);
});

it("makes a distribution of each of the game's own figures, from the samples of the measured time", () => {
  const { metrics, players } = cellOf(([one, other]) => {
    const sample = (name, value, at) => ({ name, value, at });
    one.page.measures = [sample('miss', 99, 999), sample('miss', -2, 1000), sample('loading', 7, 10)];
    other.page.measures = [sample('miss', 8, 2999), sample('miss', 99, 3000)];
  });
  expect(metrics).toMatchObject({ 'game.miss.count': 2, 'game.miss.mean': 3, 'game.loading.count': 0 });
  expect(players.map((player) => player.metrics['game.miss.max'])).toEqual([-2, 8]);
});

it('gives no figure of a match in which any traffic went round a link', () => {
  const { metrics, players } = cellOf(([{ page }]) => page.sockets.push('localhost:81'));
  for (const figures of [metrics, players[1].metrics]) expect(new Set(Object.values(figures))).toEqual(new Set([null]));
});

it.each([
  ['a socket round the link', ([{ page }]) => page.sockets.push('localhost:81'), /bypassed the link.*localhost:81/],
  [
    'more bytes than the link carried',
    ([{ link }]) => Object.assign(link.up, { deliveredBytes: 10 }),
    /bypassed the uplink/,
  ],
  ['no traffic', ([{ gateway }]) => Object.assign(gateway, { played: { up: 0, down: 0 } }), /sent nothing/],
  ['a delay that missed', ([{ link }]) => Object.assign(link.up.delay, { achievedP50: 60 }), /median delay/],
  ['more bytes by WebRTC than went into the link', ([{ page }]) => page.webRtcBytes++, /bypassed the downlink/],
  ['an id used twice', (players) => players.map(({ page }) => page.issued.push({ id: '1', at: 1500 })), /"1" twice/],
  ['hashes that nobody else has', ([{ page }]) => page.hashes.push({ step: 1, hash: 'a', at: 1500 }), /no two players/],
  [
    'a slowdown that missed',
    ([{ page }], plan) => {
      plan.players[0].client.device.slowdown = 4;
      page.slowdown = 3;
    },
    /slowed 3× where 4×/,
  ],
])('is invalid with %s', (_, alter, reason) => {
  expect(cellOf(alter)).toMatchObject({ status: 'invalid', reasons: [expect.stringMatching(reason)] });
});

/** The cell in which player 0 is slowed 4 times, and its Worker's thread ran for 400 ms of the 2 s. */
function cellWithWorker(worked, changes = {}) {
  return cellOf(([{ page }], plan) => {
    plan.players[0].client.device = { ...plan.players[0].client.device, slowdown: 4 };
    const windows = [{ running: 400, worked, slept: 3 * worked }];
    const workers = { names: ['/sim.js'], unthrottled: [], ended: [], isCounted: true, windows, ...changes };
    Object.assign(page, { slowdown: 4, workers });
  });
}

it("counts a Worker's time on a CPU and its throttle's sleep in the page's cost", () => {
  expect(cellWithWorker(400).players[0].metrics.cpuMsPerSecond).toBe((100 + 400 + 1200) / 2);
});

it.each([
  [300, {}, null],
  [290, {}, /Worker \/sim.js was slowed 3.1\d× where 4× was asked: 55 ms\/s of work escaped/],
  [500, {}, null],
  [510, {}, /slowed 4.8\d× .*too busy/],
  [510, { ended: ['/sim.js'] }, null],
  [1, { windows: [{ running: 50, worked: 1, slept: 3 }] }, null],
  [400, { unthrottled: ['/other.js'] }, /could not slow its Worker \/other.js/],
  [400, { isCounted: false }, /could not be measured/],
])('holds the %i ms that the throttle saw against the kernel, with %j', (worked, changes, reason) => {
  expect(cellWithWorker(worked, changes).reasons).toEqual(reason ? [expect.stringMatching(reason)] : []);
});

it('takes packets that the link duplicated for no bypass', () => {
  const { status } = cellOf(([{ page }], { players: [{ link }] }) => {
    link.base.down.duplicate = { share: 0.5, correlation: 0 };
    page.webRtcBytes *= 1.5;
  });
  expect(status).toBe('ok');
});

it('finds the first step at which hashes differ, and blames a player only if it is outvoted', () => {
  const pageOf = (hashes) => ({ hashes: [...hashes].map((hash, step) => ({ step, hash, at: 100 * step })) });
  expect(compareHashes(['abcd', 'abxy', 'abcd'].map(pageOf), 0).desync).toMatchObject({ step: 2, player: 1 });
  expect(compareHashes(['abcd', 'abxy'].map(pageOf), 0).desync).toMatchObject({ step: 2, player: null });
  expect(compareHashes(['abcd', 'abc', ''].map(pageOf), 100)).toEqual({ checks: [2, 2, null], desync: null });
});
