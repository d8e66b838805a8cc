import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, untilStored, zerolag } from '../e2e/zerolag.fixture.ts';

const FILE = 'warmup: 500ms\ngameOptions: { entities: 5 }\nnetwork: { rtt: 40ms }\n';

async function processes() {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,stat=,args=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  return rows
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: +pid, parent: +parent, command: args.join(' ') }));
}

async function descendantsOf(pid) {
  const all = await processes();
  const below = (parent) => all.filter((one) => one.parent === parent).flatMap((one) => [one, ...below(one.pid)]);
  return below(pid);
}

async function expectEnded(started) {
  const left = async () => (await processes()).filter(({ pid }) => started.some((one) => one.pid === pid));
  await vi.waitFor(async () => expect(await left()).toEqual([]), { timeout: 10_000, interval: 200 });
}

/** A run whose first cell is stored, and whose second is under way and would last ten minutes. */
async function midway(...options) {
  const dir = folderWith({ 'e.yaml': `${FILE}matrix: { duration: [1s, 10min] }` });
  const child = zerolag(dir, 'run', 'e.yaml', '--runner', 'browser', '--out', 'run', '--workers', '1', ...options);
  await untilStored(1, dir, 'run');
  await sleep(2000);
  const started = await descendantsOf(child.pid);
  expect(started.some(({ command }) => /chrom|edge/i.test(command))).toBe(true);
  return { dir, child, started };
}

it('leaves a partial report and no process after Ctrl-C in a browser run', async () => {
  const { dir, child, started } = await midway('--profile');
  process.kill(-child.pid, 'SIGINT');
  expect((await child).exitCode).toBe(3);
  expect(resultsIn(dir, 'run')).toMatchObject({ plannedCells: 2, cells: [{ id: 'duration-1s', runner: 'browser' }] });
  expect(resultsIn(dir, 'run').host.browser).toMatch(/^Chromium \d+\./);
  for (const name of [
    'report.html',
    'cells/duration-1s/match-0.record',
    'cells/duration-1s/match-0-player-1.cpuprofile',
  ]) {
    expect(existsSync(join(dir, 'run', name)), name).toBe(true);
  }
  await expectEnded(started);
});

it('ends with a report and no process when the relay dies', async () => {
  const { dir, child, started } = await midway();
  process.kill(started.find(({ command }) => /dist.relay./.test(command)).pid, 'SIGKILL');
  expect((await child).exitCode).toBe(3);
  const [first, second] = resultsIn(dir, 'run').cells;
  expect(first.metrics.hashChecks).toBeGreaterThan(0);
  expect(second).toMatchObject({ status: 'failed', reasons: [expect.stringMatching(/relay/i)] });
  expect(existsSync(join(dir, 'run/report.html'))).toBe(true);
  await expectEnded(started);
});
