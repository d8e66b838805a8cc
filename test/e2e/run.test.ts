import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { ONE_WORKER } from './examples.fixture.ts';
import { MAIN, resultsIn, storedCellCount, untilStored, zerolag } from './zerolag.fixture.ts';

const LONG = `
duration: 5s
warmup: 0
gameOptions: { entities: 0 }
network: { jitter: 10ms, loss: 2% }
matrix:
  seed: [1, 2, 3, 4]
  network.rtt: [20ms, 80ms, 160ms]
`;

const LIGHT = 'gameOptions: { entities: 0 }\nengine: { stepRate: 20 }\ndevice: { frameRate: 0 }\n';

let whole;
async function wholeCells() {
  if (whole) return whole;
  const dir = folderWith({ 'e.yaml': LONG });
  await zerolag(dir, 'run', 'e.yaml', '--out', 'run', '--workers', '2');
  whole = resultsIn(dir, 'run').cells;
  expect(whole).toHaveLength(12);
  return whole;
}

describe('zerolag run', () => {
  it('makes a new folder for each run, and prints progress, a table and the path of the report', async () => {
    const dir = folderWith({ 'e.yaml': 'name: My/test\nduration: 1s\nthresholds: [cancelRate < 1%]' });
    const passed = await zerolag(dir, 'run', 'e.yaml');
    const failed = await zerolag(dir, 'run', 'e.yaml', '--set', 'network.rtt=1s');
    expect([passed.exitCode, failed.exitCode]).toEqual([0, 1]);
    expect(readdirSync(join(dir, 'runs'))).toEqual([expect.stringMatching(/^my-test-\d{4}/), expect.any(String)]);
    expect(passed.stderr).toContain('1 of 1 cells');
    expect(passed.stdout).toMatch(/depth p50.*\ndefault +playable/);
    expect(existsSync(join(dir, /^Report: (.*)$/m.exec(passed.stdout)[1]))).toBe(true);
    expect(failed.stdout).toContain('zerolag run e.yaml --set network.rtt=1s --cell default');
  });

  it('exits 2 on a mistake in the last cell, with no stack trace and nothing written', async () => {
    const dir = folderWith({ 'e.yaml': 'matrix:\n  network.loss:\n    - 1%\n    - 120%' });
    const { exitCode, stderr } = await zerolag(dir, 'run', 'e.yaml');
    expect([exitCode, readdirSync(dir)]).toEqual([2, ['e.yaml']]);
    expect(stderr).toMatch(/^e.yaml:4: network.loss: [^\n]*$/);
  });

  it('lists, shards and merges', async () => {
    const dir = folderWith({ 'e.yaml': LONG });
    const listed = await zerolag(dir, 'run', 'e.yaml', '--list');
    expect(listed.stdout.split('\n')).toEqual((await wholeCells()).map(({ id }) => id));
    for (const index of ['1', '2'])
      await zerolag(dir, 'run', 'e.yaml', '--shard', `${index}/2`, '--out', index, ...ONE_WORKER);
    expect((await zerolag(dir, 'merge', '2', '--out', 'run')).exitCode).toBe(2);
    expect((await zerolag(dir, 'merge', '2', '1', '--out', 'run')).exitCode).toBe(0);
    expect(resultsIn(dir, 'run').cells).toEqual(await wholeCells());
  });
});

describe('--resume gives the cells of a whole run', () => {
  async function expectResumed(dir) {
    expect(storedCellCount(dir, 'runs/a')).toBeLessThan(12);
    expect((await zerolag(dir, 'run', 'e.yaml', '--resume', ...ONE_WORKER)).exitCode).toBe(0);
    expect(resultsIn(dir, 'runs/a').cells).toEqual(await wholeCells());
  }

  async function signalled(signal) {
    const dir = folderWith({ 'e.yaml': LONG });
    const child = zerolag(dir, 'run', 'e.yaml', '--out', 'runs/a', ...ONE_WORKER);
    await untilStored(2, dir, 'runs/a');
    process.kill(-child.pid, signal);
    return { dir, ...(await child) };
  }

  it('after Ctrl-C, which leaves a partial report', async () => {
    const { dir, exitCode, stdout, stderr } = await signalled('SIGINT');
    expect([exitCode, existsSync(join(dir, 'runs/a/report.html'))]).toEqual([3, true]);
    expect(stdout).toMatch(/No verdict: .* did not run/);
    expect(stderr).toContain('--resume');
    await expectResumed(dir);
  });

  it('after kill -9', async () => {
    await expectResumed((await signalled('SIGKILL')).dir);
  });

  it('after the disk refused a write', async () => {
    // In blocks of 512 bytes: room for the game's code, and none for the replay of a long match.
    const dir = folderWith({ 'e.yaml': `${LIGHT}matrix: { duration: [1s, 5min] }` });
    const args = ['run', 'e.yaml', ...ONE_WORKER, '--out'];
    const limited = await execa('sh', ['-c', 'ulimit -f 500 && exec "$@"', 'sh', 'node', MAIN, ...args, 'run'], {
      cwd: dir,
      reject: false,
    });
    expect([limited.exitCode, storedCellCount(dir, 'run')]).toEqual([3, 1]);
    expect(limited.stderr).toMatch(/takes no more in run .*\n.*--resume/);
    expect((await zerolag(dir, ...args, 'run', '--resume')).exitCode).toBe(0);
    await zerolag(dir, ...args, 'whole');
    expect(resultsIn(dir, 'run').cells).toEqual(resultsIn(dir, 'whole').cells);
  });
});

it('zerolag limit prints the two nearest values as JSON', async () => {
  const dir = folderWith({ 'e.yaml': 'duration: 3s\ngameOptions: { entities: 0 }\nthresholds: [link.loss < 10%]' });
  const { stdout, exitCode } = await zerolag(
    dir,
    ...'limit e.yaml --vary network.loss --from 0 --to 40% --precision 1% --seeds 1 --json'.split(' '),
  );
  const [{ passes, fails }] = JSON.parse(stdout);
  expect([exitCode, fails - passes]).toEqual([0, expect.closeTo(0.01, 6)]);
  expect(passes).toBeCloseTo(0.1, 1);
});
