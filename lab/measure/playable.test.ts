import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { LEAVE } from '../../engine/internal.ts';
import { DEFAULT_PLAYABLE, judgePlayer, judgePlayers } from '../../reports/index.ts';
import { packagePath } from '../package-root.ts';
import { readPlayable } from '../plan/experiment/playable.ts';
import { play } from '../runners/sim/match.fixture.ts';
import { measureCell, measureMatch } from './index.ts';
import { ASKED } from './record.fixture.ts';
import { judgeThresholds } from './thresholds.ts';
import tug from './tug.fixture.ts';

const PULLS = [{ command: 'pull', every: 100 }];
const SHOTS = [{ command: 'shot', every: 250 }];

function played(options) {
  const { plan, record, game } = play({ module: tug, seconds: 3, network: { rtt: '40ms' }, ...options });
  const { cell } = measureCell(ASKED, [measureMatch(plan, record, game, 'sim')]);
  return { plan, record, cell, players: cell.players.map(({ metrics }) => metrics) };
}

const missed = ({ misses }) => misses.map(({ player, metric }) => `${player} ${metric}`);

test.each([
  ['a duel', {}],
  ['a duel with an input delay, whose last commands fall beyond the end', { engine: { inputDelay: 6 } }],
  ['a game without cancel commands', { script: PULLS }],
  ['a duel without frames', { device: { frameRate: 0 } }],
  ['one player alone', { players: [{}] }],
  ['one player beside an idle one', { players: [{}, { script: [] }] }],
])('%s is playable by the defaults', (_, options) => {
  expect(judgePlayers(played(options).players, null)).toEqual({ standing: 'playable', misses: [] });
});

test('the defaults are those that the manual lists, read as a file would be', () => {
  const [, list] = /\nplayable:\n([^`]*)/.exec(
    readFileSync(packagePath('docs/metrics.md'), 'utf8').replaceAll('\r', ''),
  );
  expect(readPlayable(parse(list))).toEqual(DEFAULT_PLAYABLE);
});

test.each([
  ['worst.cancelRate < 1%', /Each player must meet it/],
  ['playableRate > 90%', /Make it a threshold/],
  ['relay.cpu < 50%', /Make it a threshold/],
  ['cancelRat < 1%', /Did you mean "cancelRate"/],
])('%s is refused as a condition', (text, message) => {
  expect(() => readPlayable([text])).toThrow(message);
});

test('a match without a command is not judged by the defaults', () => {
  expect(judgePlayers(played({ script: [] }).players, null).standing).toBe('unjudged');
});

test.each([
  ['commands wait beyond the end', { engine: { inputDelay: 600 } }],
  ['everyone is frozen throughout', { freezes: [{ from: 1000, to: 4000 }] }],
])('a match in which %s is unplayable, whatever the list', (_, options) => {
  const { players } = played(options);
  expect(players.map(({ lostRate, cancelRate }) => [lostRate, cancelRate])).toEqual([
    [1, 0],
    [1, 0],
  ]);
  expect(judgePlayers(players, null).standing).toBe('unplayable');
  expect(missed(judgePlayers(players, readPlayable(['cancelRate < 1%'])))).toContain('0 lostRate');
});

test('figures stored without lostRate still show that nothing reached a screen', () => {
  const players = played({ engine: { inputDelay: 600 } }).players.map(({ lostRate, unshownRate, ...rest }) => rest);
  expect(judgePlayer(players, 0, null)).toMatchObject({
    standing: 'unplayable',
    misses: [
      { metric: 'inputLatency.p95', value: null },
      { metric: 'deliveryLatency.p95', value: null },
    ],
  });
});

test('one player whose commands are all deferred makes the match unplayable', () => {
  const { players } = played({ script: PULLS, engine: { timeout: 50 }, players: [{}, { network: { rtt: '200ms' } }] });
  expect(missed(judgePlayers(players, null))).toEqual(['1 deferRate']);
  expect(judgePlayer(players, 0, null).standing).toBe('playable');
});

test('a list replaces the defaults, passes over what did not occur, and cannot judge what was not measured', () => {
  const { players } = played({ script: PULLS, network: { rtt: '300ms' } });
  const standingBy = (...list) => judgePlayers(players, list.length > 0 ? readPlayable(list) : null).standing;
  expect(standingBy()).toBe('unplayable');
  expect(standingBy('deliveryLatency.p95 < 400ms', 'cancelRate < 1%')).toBe('playable');
  expect(standingBy('cpuMsPerSecond < 50')).toBe('unjudged');
  expect(standingBy('cpuMsPerSecond < 50', 'link.rtt.p50 < 100ms')).toBe('unplayable');
});

test("worst.METRIC bounds the worst player's figure, which the pool dilutes", () => {
  const { cell } = played({ players: [{}, {}, { script: [] }, { network: { rtt: '600ms' } }] });
  const judged = (text) => judgeThresholds([{ expect: text, where: {} }], [cell])[0];
  expect(judged('cancelRate < 50%').outcome).toBe('passed');
  expect(judged('worst.cancelRate < 50%')).toMatchObject({ outcome: 'failed', misses: [{ value: 1 }] });
  expect(judged('worst.cancelRate > 50%').outcome).toBe('passed');
  expect(judged('worst.commands.issued > 0').misses).toEqual([{ cell: 'a', value: 0 }]);
  expect(judged('worst.cpuMsPerSecond < 50').outcome).toBe('noData');
});

test("no match in which a player's commands never ran, or never showed, is playable", () => {
  const player = fc.record({
    script: fc.constantFrom(PULLS, SHOTS, [{ command: 'shot', at: 1990 }], [{ command: 'pull', at: 0 }], []),
    network: fc.record({ rtt: fc.constantFrom('20ms', '20ms', '900ms') }),
    device: fc.constantFrom({}, {}, { frameRate: 0 }, { stepCost: 5000 }),
    freezes: fc.constantFrom([], [], [{ from: 1000, to: 3000 }]),
    changes: fc.constantFrom([], [], [{ from: 500, to: 3000, network: { loss: '100%' } }]),
  });
  const match = fc.record({
    seed: fc.nat(),
    transport: fc.constantFrom('udp', 'webrtc', 'websocket'),
    engine: fc.record({ inputDelay: fc.constantFrom(0, 0, 6, 600) }),
    players: fc.array(player, { minLength: 1, maxLength: 3 }),
  });
  const seen = { neverRan: 0, neverShowed: 0, playable: 0 };
  fc.assert(
    fc.property(match, (options) => {
      const { plan, record, cell, players } = played({ seconds: 2, ...options });
      const log = record.relay.flatMap(({ entry }) => (entry?.type > LEAVE ? [entry] : []));
      const fates = record.players.map(({ events }, author) => {
        const issued = events.filter(({ kind, scheduledAt }) => kind === 'issued' && scheduledAt >= 1000);
        const isOwn = (each) => each.player === author && issued.some(({ sequence }) => sequence === each.sequence);
        const ran = log.some((entry) => isOwn(entry) && entry.verdict !== 'cancelled' && entry.step < 180);
        const screens = record.players.filter((_, viewer) => plan.players[viewer].client.device.frameRate > 0);
        const showed = screens.some((screen) => screen.events.some((event) => event.kind === 'shown' && isOwn(event)));
        if (issued.length === 0) return null;
        return ran ? (showed || screens.length === 0 ? null : 'neverShowed') : 'neverRan';
      });
      for (const list of [null, readPlayable(['link.loss <= 100%'])]) {
        if (cell.status !== 'ok' || judgePlayers(players, list).standing !== 'playable') continue;
        expect(fates.filter(Boolean)).toEqual([]);
        seen.playable++;
      }
      for (const fate of fates) if (fate && cell.status === 'ok') seen[fate]++;
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});
