import { join } from 'node:path';
import { max, mean, quantile } from 'd3-array';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openRunner } from '../../lab/runners/live/index.ts';
import { BAD_LINKS, deliveryTimes } from '../../lab/runners/sim/match.fixture.ts';
import { hasOutsideData, outsideData } from '../../netem/link.fixture.ts';
import { arenaWith, playCell, stagedPlan } from '../e2e/browser.fixture.ts';

const STEP = 1000 / 60;

let runner;
beforeAll(async () => {
  runner = await openRunner('browser', [await stagedPlan({ relaySimulates: true })]);
});
afterAll(() => runner.close());

function expectConverged(cell) {
  expect(cell.reasons).toEqual([]);
  expect(cell.status).toBe('ok');
  const [first, second] = cell.record.players.map(({ record }) => record.hashes);
  expect(first.length).toBeGreaterThan(10);
  expect(first).toEqual(second);
  expect(cell.metrics['commands.unresolved']).toBe(0);
}

test.each([40, 160])('at a round trip of %i ms, rollbacks are that deep and all hashes agree', async (rtt) => {
  const cell = await playCell(runner, { seconds: 4, network: { rtt: `${rtt}ms` } });
  expectConverged(cell);
  expect(Math.abs(cell.metrics['rollbackDepth.p50'] - rtt / STEP)).toBeLessThanOrEqual(1.5);
  expect(cell.metrics['link.rtt.p50']).toBeGreaterThanOrEqual(rtt - 1);
});

test('loss on WebSocket stalls messages and loses none, and a simulating relay agrees', async () => {
  const network = { rtt: '80ms', loss: '5%' };
  const cell = await playCell(runner, { seconds: 4, transport: 'websocket', network, relaySimulates: true });
  expectConverged(cell);
  expect(cell.metrics['commands.dropped']).toBe(0);
  expect(cell.metrics['deliveryLatency.p95']).toBeGreaterThan(150);
  expect(cell.record.relay.some(({ kind, against }) => kind === 'hashChecked' && against === null)).toBe(true);
});

test('a frozen player with a wrong clock issues its commands at the thaw, and the other plays on', async () => {
  const frozen = { freezes: [{ from: 2000, to: 3000 }], device: { clockOffset: -5000, clockDrift: 0.001 } };
  const cell = await playCell(runner, { seconds: 3, network: { rtt: '40ms' }, players: [{}, frozen] });
  expectConverged(cell);
  const [steady, thawed] = cell.players.map(({ metrics }) => metrics);
  expect(thawed['commands.issued']).toBeGreaterThanOrEqual(72);
  expect(thawed['frameTime.max']).toBeGreaterThan(950);
  expect(steady['frameTime.max']).toBeLessThan(thawed['frameTime.max']);
});

test('a page joins a running match from a state, and leaves it early, and a spectator sees the end', async () => {
  const players = [{}, { stay: { joinAt: 2600, leaveAt: 4600 } }];
  const cell = await playCell(runner, {
    seconds: 4,
    network: { rtt: '40ms' },
    players,
    relaySimulates: true,
    spectators: [{ device: { frameRate: 0 } }],
  });
  const [stayer, visitor, spectator] = cell.record.players.map(({ record }) => record);
  expect(cell).toMatchObject({ status: 'ok', reasons: [], metrics: { 'joinTime.count': 2, 'commands.unresolved': 0 } });
  expect(visitor.restoredStep).toBeGreaterThan(140);
  expect(stayer.hashes).toEqual(expect.arrayContaining(visitor.hashes));
  expect(spectator.hashes).toEqual(stayer.hashes);
  expect(cell.players[1].metrics['joinTime.max']).toBeGreaterThan(6 * 40);
  expect(cell.players[1].metrics['commands.issued']).toBeGreaterThan(0);
  expect(cell.record.relay.find(({ kind }) => kind === 'left')).toMatchObject({ player: 1, reason: 'quit' });
});

test('a link that is dead when the match ends is lifted for the drain', async () => {
  const changes = [{ from: 2000, to: 60_000, network: { loss: '100%' } }];
  const cell = await playCell(runner, { seconds: 2, players: [{}, { changes }] });
  expectConverged(cell);
  expect(cell.players[1].metrics['commands.cancelled']).toBeGreaterThan(0);
});

test('with auto, the player whose network blocks UDP plays over WebSocket, through its link', async () => {
  const players = [{ network: { rtt: '80ms' } }, { network: { rtt: '80ms', udp: 'blocked' } }];
  const cell = await playCell(runner, { seconds: 2, transport: 'auto', players });
  expectConverged(cell);
  expect(cell.warnings.join()).toContain('player 1: played over WebSocket');
  expect(cell.warnings.join()).not.toContain('player 0: played over WebSocket');
  expect(cell.players[1].metrics['link.rtt.p50']).toBeGreaterThanOrEqual(79);
});

test.each(['webrtc', 'websocket'])(
  'a player whose link dies is dropped, and the match stands: %s',
  async (transport) => {
    const changes = [{ from: 1500, to: 60_000, network: { loss: '100%' } }];
    const engine = { silenceLimit: 1500 };
    const cell = await playCell(runner, { seconds: 3, transport, engine, players: [{}, { changes }] });
    expect(cell).toMatchObject({ status: 'ok', reasons: [] });
    expect(cell.warnings.join()).toContain('player 1: dropped by the relay as silent');
  },
);

test('a game that awaits while it loads plays', async () => {
  const game = arenaWith({ onLoad: 'await new Promise((resolve) => setTimeout(resolve, 500));' });
  expectConverged(await playCell(runner, { game, seconds: 1 }));
});

// Two links share a match. A queue that did not drain would take seconds.
test.each(
  [BAD_LINKS.slice(0, 2), BAD_LINKS.slice(2)].map((links) => [links.map(({ name }) => name).join(' and on '), links]),
)('delivery is back to normal within 5 s of an outage of 4 s, on %s', async (_, links) => {
  const changes = [{ from: 2000, to: 6000, network: { loss: '100%' } }];
  const players = links.map(({ network }) => ({ network, changes, device: { frameRate: 0 } }));
  const record = await runner.play(await stagedPlan({ seconds: 12, players, engine: { options: { entities: 4 } } }));
  expect(record.failure).toBeNull();
  expect(max(deliveryTimes(record, 2000, 6000))).toBeGreaterThan(1000);
  expect(quantile(deliveryTimes(record, 11_000, 13_000), 0.75)).toBeLessThan(1.6 * mean(links, ({ rtt }) => rtt));
});

describe.skipIf(!hasOutsideData)('over a real 5G drive', () => {
  const drive = (file, offset) =>
    playCell(runner, { seconds: 20, network: { trace: join(outsideData, '5g', file), offset } });

  test('an outage shows as cancelled shots and deferred moves, and the match converges', async () => {
    const cell = await drive('south_n8_v10_04.txt', '15s');
    expectConverged(cell);
    expect(cell.metrics.cancelRate).toBeGreaterThan(0.1);
    expect(cell.metrics['commands.deferred']).toBeGreaterThan(10);
  });

  test('in town, under 1% of shots are cancelled', async () => {
    const cell = await drive('urban_n8_v0_run01.txt', '0s');
    expectConverged(cell);
    expect(cell.metrics.cancelRate).toBeLessThan(0.01);
  });
});

test('plain UDP is refused before anything starts', async () => {
  await expect(openRunner('browser', [await stagedPlan({ transport: 'udp' })])).rejects.toThrow(/cannot send UDP/);
});
