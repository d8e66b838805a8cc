import { expect, test } from 'vitest';
import arena from '../../clients/arena/index.ts';
import { canonicalRun, SeenRun, snapshotsOf } from '../../engine/internal.ts';
import { measureCell, measureMatch, replayOf } from '../measure/index.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { simulateMatch } from '../runners/sim/index.ts';

async function played(settings) {
  const planned = await (
    await loadExperiment({ duration: '6s', network: { rtt: '100ms', loss: '2%' }, ...settings })
  ).cell(0);
  const plans = planned.plans();
  const records = plans.map((plan) => simulateMatch(plan, arena));
  const matches = plans.map((plan, index) => measureMatch(plan, records[index], arena.game, 'sim', arena.outcomes));
  return { ...measureCell(planned.asked(), matches), plans, records };
}

test('a player who comes late and leaves early is measured while in the match, and a spectator beside the players', async () => {
  const { cell, detail, plans, records } = await played({
    players: [{}, { joinAt: '1.5s', leaveAt: '4.5s' }],
    spectators: [{ network: { rtt: '200ms' } }],
    warmup: '8s',
    playable: ['joinTime.max < 2s', 'cancelRate < 1%'],
    rotateSeats: true,
    repeats: 2,
  });
  const [stayer, visitor, spectator] = [...cell.players, ...cell.spectators].map(({ metrics }) => metrics);
  expect(cell).toMatchObject({ status: 'ok', warnings: [], metrics: { 'joinTime.count': 4, playableRate: 1 } });
  expect(cell.conditions).toMatchObject({ players: [{}, { joinAt: 1500, leaveAt: 4500 }], spectators: [{}] });
  expect(stayer['joinTime.count']).toBe(0);
  expect(visitor['joinTime.max']).toBeGreaterThan(400);
  expect(visitor['joinTime.max']).toBeLessThan(spectator['joinTime.p50']);
  expect(visitor['commands.issued'] / stayer['commands.issued']).toBeCloseTo(
    (3000 - visitor['joinTime.mean']) / 6000,
    1,
  );
  expect(visitor.bytesUpPerSecond / stayer.bytesUpPerSecond).toBeGreaterThan(0.6);
  expect(visitor).toMatchObject({ unshownRate: 0, cancelRate: 0, playedShare: 1 });
  expect(Math.max(visitor['staleness.max'], visitor['deliveryLatency.p99'] / 3)).toBeLessThan(100);
  expect(spectator).toMatchObject({ 'rollbackDepth.count': 0, 'commands.issued': 0 });
  expect(spectator['deliveryLatency.p50']).toBeGreaterThan(2 * cell.metrics['deliveryLatency.p99']);
  const { from, joinedAt, to } = detail.players[1].timeline.stay;
  expect([from, to, joinedAt > 1900 && joinedAt < 2600]).toEqual([1500, 4500, true]);

  // The replay viewer shows the visitor a true state, although it never saw the early commands.
  const replay = replayOf(plans[0], records[0], arena.game);
  const [seen, truth] = [
    new SeenRun(arena.game, replay.settings, replay.players[1].sightings),
    canonicalRun(arena.game, replay),
  ];
  expect(records[0].players[1].record.restoredStep).toBeGreaterThan(450);
  seen.advanceTo(12_000, 660);
  truth.advanceTo(660);
  expect(snapshotsOf(arena.game, replay.settings).hash(seen.model.snapshot())).toBe(truth.hash());
});

test('one who never gets in counts with the time that it had, and makes the match unplayable', async () => {
  const { cell } = await played({ duration: '3s', players: [{}, { joinAt: '1s', network: { loss: '100%' } }] });
  expect(cell.warnings).toContainEqual(expect.stringContaining('player 1: never had a view of the present'));
  expect(cell.metrics).toMatchObject({ 'joinTime.max': 2000, playableRate: 0 });
});

test.each([
  [{ players: [{ joinAt: '1s' }, { joinAt: '2s' }] }, 'players.0.joinAt: Somebody has to start'],
  [{ players: [{}, { joinAt: '3s', leaveAt: '2s' }] }, 'players.1.leaveAt: It must be later than 3000 ms'],
  [{ players: [{ leaveAt: '2s' }, { joinAt: '3s' }] }, 'players.0.leaveAt: Nobody would be left'],
  [{ players: [{}, { joinAt: '6s' }] }, 'players.1.joinAt: 6s never comes'],
  [{ spectators: [{ network: 'dial-up' }] }, 'spectators.0.network'],
])('%j is refused', async (settings, message) => {
  await expect(played(settings)).rejects.toThrow(message);
});
