import { describe, expect, test } from 'vitest';
import arena from '../../clients/arena/index.ts';
import { play } from '../runners/sim/match.fixture.ts';
import { measureCell, measureMatch } from './index.ts';
import { ASKED } from './record.fixture.ts';

function cellOf({ plan, record, game }) {
  const measurement = structuredClone(measureMatch(plan, record, game, 'sim'));
  return measureCell({ ...ASKED, runner: 'sim' }, [measurement]);
}

test('a duel over 100 ms measures as its settings imply', () => {
  const { cell } = cellOf(play({ network: { rtt: '100ms' } }));
  expect(cell).toMatchObject({ status: 'ok', warnings: [], finalHashes: [expect.stringMatching(/^[0-9a-f]{8}$/)] });
  expect(cell.metrics).toMatchObject({ cancelRate: 0, chokedShare: 0, 'link.loss': 0, hostCpuMsPerSecond: null });
  expect(cell.metrics['commands.onTime']).toBe(cell.metrics['commands.issued']);
  expect(cell.metrics['deliveryLatency.count']).toBe(cell.metrics['commands.issued']);
  expect(cell.metrics['rollbackDepth.p50']).toBe(6);
  expect(cell.metrics['link.rtt.p50']).toBeCloseTo(100, -1);
  expect(cell.metrics['frameTime.p50']).toBeCloseTo(16.7, 1);
  expect(cell.metrics['inputLatency.max']).toBeLessThan(18);
  expect(cell.metrics['deliveryLatency.mean']).toBeGreaterThan(100);
  expect(cell.metrics['deliveryLatency.max']).toBeLessThan(136);
});

test("a choke is a valid result, and shows in that player's staleness alone", () => {
  const { cell, detail } = cellOf(play({ network: { rtt: '100ms' }, players: [{}, { device: { stepCost: 25 } }] }));
  const [fast, slow] = cell.players.map(({ metrics }) => metrics);
  expect(cell.status).toBe('ok');
  expect([fast.chokedShare, slow.chokedShare]).toEqual([0, 1]);
  expect(fast['staleness.max']).toBeLessThan(40);
  expect(slow['staleness.max']).toBeGreaterThan(9000);
  const { staleness } = detail.players[1].timeline;
  expect(staleness).toEqual(staleness.toSorted((a, b) => a - b));
});

test('an outage is valid, and the timeline lines its loss up with its timeouts', () => {
  const changes = [{ from: 4000, to: 6000, network: { rtt: '40ms', loss: '100%' } }];
  const { cell, detail } = cellOf(play({ transport: 'udp', network: { rtt: '40ms' }, players: [{}, { changes }] }));
  const { lossUp, cancelled } = detail.players[1].timeline;
  expect(cell.status).toBe('ok');
  expect(lossUp).toEqual([0, 0, 0, 1, 1, 0, 0, 0, 0, 0]);
  expect(cancelled.map((count) => count > 0)).toEqual(lossUp.map((loss) => loss > 0));
  expect(detail.worst).toMatchObject({
    player: 1,
    at: expect.closeTo(6200, -3),
    what: expect.stringMatching(/rollback/),
  });
});

test('a single player is checked against the replay of the log', () => {
  const { cell } = cellOf(play({ players: [{}], seconds: 2 }));
  expect(cell).toMatchObject({ status: 'ok', metrics: { hashChecks: 12, 'deliveryLatency.p50': null } });
});

test('a desync names its step, its field and both values', () => {
  let strays = 0;
  const step = (state, commands, context) => {
    arena.game.step(state, commands, context);
    if (context.step === 94) state.ships.at(0).health = 50 + strays++;
  };
  const module = { ...arena, game: { ...arena.game, step } };
  const { cell } = cellOf(play({ module, network: { rtt: '60ms' }, seconds: 3 }));
  expect(cell).toMatchObject({
    status: 'desync',
    desync: { match: 0, step: 95, fields: [{ path: 'ships[0].health' }] },
  });
  expect(cell.reasons[0]).toMatch(/at step 95: ships\[0\]\.health is \d+, but \d+ in a replay/);
});

test('a log that a crash cut short is not taken for a desync', () => {
  const played = play({ seconds: 3 });
  const record = { ...played.record, failure: 'the relay died', relay: played.record.relay.slice(0, 40) };
  expect(cellOf({ ...played, record }).cell).toMatchObject({ status: 'failed', desync: null, finalHashes: [null] });
});

describe.each(['udp', 'webrtc', 'websocket'])('over %s', (transport) => {
  test.each([
    ['clean', { rtt: '120ms' }],
    ['lossy', { rtt: '120ms', jitter: '20ms', loss: '10%' }],
  ])('a player on a %s link that dies for good is dropped, and the match stands', (_, network) => {
    const changes = [{ from: 2000, to: 5000, network: { ...network, loss: '100%' } }];
    const engine = { silenceLimit: 2000, options: { entities: 2 } };
    const { cell } = cellOf(play({ seconds: 4, transport, network, engine, players: [{}, {}, { changes }] }));
    expect(cell).toMatchObject({ status: 'ok', reasons: [] });
    expect(cell.warnings.join()).toMatch(/player 2: dropped by the relay as silent/);
  });
});

test('a player who is turned away without having been dropped fails the match', () => {
  const match = play({ seconds: 1 });
  match.record.players[1].record.error = 'the relay refused the player: the player has connected from elsewhere';
  expect(cellOf(match).cell).toMatchObject({ status: 'failed', reasons: [expect.stringMatching(/from elsewhere/)] });
});

test("a throttle that misses on fixed work makes the match invalid, whatever the throttle's own books say", () => {
  const match = play({ seconds: 1, device: { slowdown: 6 } });
  const cellWith = (achieved) => {
    match.record.players[0].record.throttleTrial = { asked: 6, achieved };
    return cellOf(match).cell;
  };
  expect([4.7, 4.9, 8.9, 9.1].map((achieved) => cellWith(achieved).status)).toEqual(['invalid', 'ok', 'ok', 'invalid']);
  expect(cellWith(3).reasons.join()).toMatch(/player 0: on fixed work .* slowed 3.* where 6/);
});
