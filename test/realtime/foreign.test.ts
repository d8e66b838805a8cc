import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { echoGame, expectServersEnded } from '../e2e/foreign.fixture.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

async function play(settings) {
  const dir = folderWith(echoGame(settings));
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', 'e.json', '--out', 'run');
  expect(exitCode, stderr).not.toBe(2);
  await expectServersEnded(dir);
  return { dir, exitCode, stdout, cells: resultsIn(dir, 'run').cells };
}

it('measures an unchanged game, each player through its own link, whatever port the page names', async () => {
  const { dir, exitCode, stdout, cells } = await play({
    duration: '3s',
    gameOptions: { inPage: "void setInterval(() => zerolagProbe.measure('seat', PLAYER), 100)" },
    players: [{ network: { rtt: '200ms' } }, { device: { frameRate: 20 } }],
    events: [{ at: '1s', for: '600ms', player: 0, freeze: true }],
  });
  expect(exitCode, stdout).toBe(0);
  const [far, near] = cells[0].players.map(({ metrics }) => metrics);
  const [farPage, nearPage] = [0, 1].map((player) =>
    JSON.parse(readFileSync(join(dir, `seen-${player}.json`), 'utf8')),
  );
  expect(farPage.socket[0]).toBeGreaterThan(199);
  expect(farPage.http).toBeGreaterThan(199);
  expect(nearPage.socket[0]).toBeLessThan(farPage.socket[0] / 2);
  expect(far['link.rtt.p50']).toBeGreaterThan(199);
  expect(near['link.rtt.p50']).toBeLessThan(far['link.rtt.p50'] / 2);

  expect(far['frameTime.max']).toBeGreaterThan(400);
  expect(near['frameTime.p50']).toBeGreaterThan(40);
  expect([far, near].map((own) => own['game.seat.p50'])).toEqual([0, 1]);
  // The freeze would add 200 ms/s.
  expect(far.cpuMsPerSecond).toBeGreaterThan(0);
  expect(far.cpuMsPerSecond).toBeLessThan(150);
  // 20 messages a second, of 100 bytes and a header of 6.
  expect(near.bytesUpPerSecond).toBeGreaterThan(1500);
  expect(near.bytesUpPerSecond).toBeLessThan(2500);
  for (const name of ['rollbackDepth.count', 'rollbacksPerSecond', 'inputLatency.count', 'hashChecks', 'cancelRate']) {
    expect(cells[0].metrics[name], name).toBeNull();
  }
  const explained = await zerolag(dir, 'explain', 'run');
  expect(explained).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('another netcode') });
});

it('fails the match of a broken server, script or page, and says what broke', async () => {
  const faults = [
    [{ fault: 'no-server' }, /the server ended by itself \(exit code 1\).*the database is away/s],
    [{ fault: 'server-dies' }, /the server ended by itself \(exit code 7\)/],
    [{ fault: 'script-throws' }, /player 0's script threw in `join`: no such button, at .*zerolag-test-\w+.play\.ts:5/],
    [{ inPage: "setTimeout(() => { throw new Error('out of cheese') })" }, /player 0's page threw: out of cheese/],
    [{ fault: 'script-spins' }, /a script or its page hangs/],
  ] as const;
  const { exitCode, cells } = await play({ players: 1, matrix: { gameOptions: faults.map(([options]) => options) } });
  expect(exitCode).toBe(3);
  expect(cells).toMatchObject(
    faults.map(([, reason]) => ({ status: 'failed', reasons: [expect.stringMatching(reason)] })),
  );
});

it('does not let a desync pass', async () => {
  const inPage = "zerolagProbe.hash(1, 'same'); zerolagProbe.hash(2, PLAYER)";
  const { exitCode, cells } = await play({ gameOptions: { inPage } });
  expect(exitCode).toBe(1);
  expect(cells[0]).toMatchObject({ status: 'desync', desync: { step: 2, player: null } });
});

it.each(['SIGINT', 'SIGKILL'])('ends a server that ignores SIGTERM when the lab gets %s', async (signal) => {
  const dir = folderWith(echoGame({ players: 1, duration: '10min', gameOptions: { fault: 'stubborn' } }));
  const child = zerolag(dir, 'run', 'e.json', '--out', 'run');
  await vi.waitUntil(() => existsSync(join(dir, 'playing')), { timeout: 60_000 });
  process.kill(-child.pid, signal);
  expect((await child).failed).toBe(true);
  await expectServersEnded(dir);
});
