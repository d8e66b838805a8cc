import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openRunner } from '../../lab/runners/live/index.ts';
import { arenaWith, measured, playCell, stagedPlan } from '../e2e/browser.fixture.ts';

const network = { rtt: '80ms' };

let runner;
beforeAll(async () => {
  runner = await openRunner('browser', [await stagedPlan()]);
});
afterAll(() => runner.close());

test('each player gets its own slowdown and frame rate', async () => {
  const players = [{}, { device: { slowdown: 6, frameRate: 30 } }];
  const cell = await playCell(runner, { seconds: 3, network, players });
  expect(cell.reasons).toEqual([]);
  const [fast, slow] = cell.players.map(({ metrics }) => metrics);
  expect(fast['device.slowdown']).toBe(1);
  expect(cell.record.players.map(({ record }) => record.throttleTrial?.asked)).toEqual([undefined, 6]);
  expect(slow['device.slowdown']).toBeCloseTo(6, 0);
  expect(slow.cpuMsPerSecond / slow.hostCpuMsPerSecond).toBeCloseTo(6, 0);
  expect(slow['frameTime.p50'] / fast['frameTime.p50']).toBeCloseTo(2, 0);
  for (const phase of ['step', 'copy', 'hash', 'network', 'view', 'waiting'])
    expect(slow[`cpu.${phase}`]).toBeGreaterThan(0);
});

test("a device with a score is slowed by the host's speed in the match, not by that at the start", async () => {
  const cell = await playCell(runner, { seconds: 2, network, device: { slowdown: 1, score: 125 } });
  expect(cell.reasons).toEqual([]);
  const windows = cell.record.players[0].events.filter(({ kind }) => kind === 'simulatorWindow');
  const { hostScore } = windows.at(-1);
  expect(new Set(windows.map((window) => window.hostScore)).size).toBe(windows.length);
  expect(cell.metrics['device.slowdown']).toBeGreaterThan(Math.max(1, hostScore / 125 / 2));
});

test("a throttle that misses the simulator's thread makes the cell invalid", async () => {
  const game = arenaWith({ onLoad: "Atomics.wait = () => 'timed-out';" });
  const cell = await playCell(runner, { game, seconds: 2, network, device: { slowdown: 6 } });
  expect(cell.status).toBe('invalid');
  expect(cell.reasons.join()).toMatch(/0: the simulator was slowed .* where 6/);
  expect(cell.reasons.join()).toMatch(/on fixed work after the match, the simulator was slowed .* where 6/);
});

test('a device slower than real time chokes, converges in the drain, and leaves the other player alone', async () => {
  const cell = await playCell(runner, { seconds: 3, network, players: [{}, { device: { stepCost: 25 } }] });
  expect(cell.reasons).toEqual([]);
  const [other, choked] = cell.players.map(({ metrics }) => metrics);
  expect(choked.chokedShare).toBe(1);
  expect(other.chokedShare).toBe(0);
  expect(other['rollbackDepth.p50']).toBeLessThanOrEqual(6);
  expect(other.rollbacksPerSecond).toBeGreaterThan(20);
  expect(cell.metrics.cancelRate).toBe(0);
});

test('a match on a host whose cores are all busy is invalid, and says why', async () => {
  const plan = await stagedPlan({
    seconds: 3,
    network,
    device: { slowdown: 2 },
    engine: { options: { entities: 2000 } },
  });
  const spin = 'for (const end = Date.now() + 60_000; Date.now() < end; );';
  // Each in a session of its own, since Linux may share the cores out by session.
  const hogs = Array.from({ length: 4 * availableParallelism() }, () =>
    spawn(process.execPath, ['-e', spin], { detached: true, stdio: 'ignore' }),
  );
  onTestFinished(() => hogs.map((hog) => hog.kill('SIGKILL')));
  const cell = await measured(plan, await runner.play(plan));
  expect(cell).toMatchObject({ status: 'invalid', disturbed: true });
  expect(cell.reasons[0]).toMatch(/the host was too busy for player \d: its /);
});

test("on request, a profile of each player's Worker shows the game's step", async () => {
  const plan = await stagedPlan({ seconds: 2, network, engine: { options: { entities: 1000 } } });
  const profiling = await openRunner('browser', [plan], { profile: true });
  onTestFinished(() => profiling.close());
  for (const player of (await profiling.play(plan)).players) {
    const { nodes, samples, timeDeltas } = JSON.parse(player.profile);
    expect(samples).toHaveLength(timeDeltas.length);
    expect(nodes.some(({ callFrame }) => callFrame.functionName === 'step' && /worker\.js/.test(callFrame.url))).toBe(
      true,
    );
  }
});
