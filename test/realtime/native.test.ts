import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { expectServersEnded, serversStarted } from '../e2e/foreign.fixture.ts';
import { gameOver, nativeGame } from '../e2e/native.fixture.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

async function play(settings) {
  const dir = folderWith(nativeGame({ ...settings, gameOptions: { notes: true, ...settings.gameOptions } }));
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', 'e.json', '--out', 'run');
  expect(exitCode, stderr).not.toBe(2);
  await expectServersEnded(dir);
  return { dir, exitCode, stdout, ...resultsIn(dir, 'run') };
}

it('measures a native game over UDP and over TCP, each client through its own link', async () => {
  const { dir, exitCode, stdout, cells } = await play({
    duration: '2s',
    gameOptions: { ballast: 100 * 2 ** 20 },
    players: [{ network: { rtt: '40ms' } }, { network: { rtt: '200ms' } }],
    events: [{ at: '1s', for: '400ms', player: 0, freeze: true }],
    matrix: { game: [gameOver('udp'), gameOver('tcp')] },
    thresholds: ['game.seat.max == 1'],
  });
  expect(exitCode, stdout).toBe(0);
  for (const { players, metrics, warnings } of cells) {
    const [near, far] = players.map((player) => player.metrics);
    for (const figure of ['link.rtt.p50', 'inputLatency.p50']) {
      expect(far[figure]).toBeGreaterThan(195);
      expect(near[figure]).toBeGreaterThan(35);
      expect(near[figure]).toBeLessThan(far[figure]);
    }
    expect(far['deliveryLatency.p50']).toBeGreaterThan(115);
    // What reached the frozen client waited for it.
    expect(near['deliveryLatency.max']).toBeGreaterThan(400);
    // The far one works for 10 ms a command and holds 100 MiB, in a child of its shell.
    expect(2 * far.cpuMsPerSecond).toBeGreaterThan(8 * far['commands.issued']);
    expect(near.cpuMsPerSecond).toBeLessThan(far.cpuMsPerSecond / 2);
    expect(Math.abs(far.memory - near.memory - 100)).toBeLessThan(20);
    expect(Math.abs(metrics['server.memory'] - near.memory)).toBeLessThan(20);
    // An id has 3 to 5 bytes, and the lab's own messages would add 80 a second.
    expect((2 * far.bytesUpPerSecond) / far['commands.issued']).toBeCloseTo(4.3, -0.4);
    expect([near, far].map((own) => own['game.seat.mean'])).toEqual([0, 1]);
    expect([metrics['frameTime.count'], metrics.rollbacksPerSecond]).toEqual([null, null]);
    expect(warnings.join()).not.toMatch(/printed|buffer|UDP port/);
  }
  expect((await zerolag(dir, 'report', 'run', '--format', 'csv')).stdout).toContain('game.seat.p95');
});

it('gives no good-looking cell to a game that breaks or goes round its link, and plays it only once', async () => {
  const [udp, tcp] = [gameOver('udp'), gameOver('tcp')];
  const faults = [
    [{ ...udp, client: 'yes' }, 'none', 'failed', /client printed more than 2,000,000 characters in a second/],
    [{ ...tcp, protocol: 'udp' }, 'none', 'failed', /listens on tcp, but game.protocol is udp/],
    [udp, 'crashes', 'failed', /player 0's client ended by itself \(exit code 1\).*out of cheese/s],
    [udp, 'goes-round', 'invalid', /player 0: nothing crossed its link/],
    [udp, 'half-round', 'invalid', /player 1: it showed the others' commands after .* the links take 200 ms/],
    [tcp, 'half-round', 'invalid', /player 0: traffic bypassed the link: .* straight to the server, over tcp/],
    [udp, 'buffers', 'invalid', /player 0: its lines came in blocks/],
  ];
  for (const [game, fault, status, reason] of faults) {
    const { exitCode, cells } = await play({ game, gameOptions: { fault }, network: { rtt: '200ms' } });
    const [{ reasons, metrics, warnings }] = cells;
    expect([exitCode, cells[0].status], reasons.join()).toEqual([3, status]);
    expect(reasons.join('\n')).toMatch(reason);
    expect(Object.keys(metrics).filter((name) => metrics[name] !== null && name !== 'playableRate')).toEqual([]);
    expect(warnings.join()).not.toContain('It was played');
  }
});

it('does not play a long match to its end if a client has never used its link', async () => {
  const { cells } = await play({ players: 1, duration: '10min', gameOptions: { fault: 'goes-round' } });
  expect(cells[0].reasons).toEqual([expect.stringContaining("nothing has crossed player 0's link")]);
});

it('ends the server and the clients, even frozen ones, when the lab is killed', async () => {
  const settings = { duration: '10min', warmup: 0, gameOptions: { notes: true }, events: [{ freeze: true }] };
  const dir = folderWith(nativeGame(settings));
  const child = zerolag(dir, 'run', 'e.json', '--out', 'run');
  const isFrozen = (pid) => readFileSync(`/proc/${pid}/status`, 'utf8').includes('stopped');
  await vi.waitUntil(() => existsSync(join(dir, 'pids')) && serversStarted(dir).some(isFrozen), { timeout: 60_000 });
  process.kill(-child.pid, 'SIGKILL');
  await expectServersEnded(dir);
});
