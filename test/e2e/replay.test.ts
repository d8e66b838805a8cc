import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { run } from '../../lab/index.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { driftGame } from './determinism.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

const original = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
let cell;
beforeAll(async () => {
  writeFileSync(join(original, 'game.ts'), driftGame());
  const settings = { game: 'game.ts', duration: '2s', warmup: 0, repeats: 2, network: { rtt: '200ms' } };
  [cell] = (await run(settings, { baseDir: original, out: join(original, 'run'), workers: 1 })).results.cells;
});
afterAll(() => rmSync(original, { recursive: true }));

/** A copy of that run, which a test may damage. */
function stored() {
  const dir = folderWith({
    'edited.ts': driftGame('if (step === 44) state.x++;'),
    'redeclared.ts': driftGame('', 'y'),
  });
  cpSync(original, dir, { recursive: true });
  const file = join(dir, 'run', 'cells', cell.id, 'match-1.replay');
  return { dir, file, replay: (...args) => zerolag(dir, 'replay', ...args) };
}

test("a run's matches verify with the code stored beside them, whole or one at a time", async () => {
  const { dir, file, replay } = stored();
  rmSync(join(dir, 'game.ts'));
  const [all, one] = [await replay('run'), await replay(file)];
  expect(all.stdout.match(/(?<=24 hashes agree, final hash )\w+/g)).toEqual(cell.finalHashes);
  expect(one.stdout).toBe(all.stdout.split('\n')[1]);
  expect([all.exitCode, one.exitCode]).toEqual([0, 0]);
});

test('a run that lost its copy of the game says so, and plays with the original', async () => {
  const { dir, replay } = stored();
  rmSync(join(dir, 'run', 'inputs'), { recursive: true });
  expect(await replay('run')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('inputs/ folder') });
  expect((await replay('run', '--game', 'game.ts')).exitCode).toBe(0);
});

test('an edited game fails at the step where it plays otherwise, and one with other declarations is refused', async () => {
  const { replay } = stored();
  expect(await replay('run', '--game', 'edited.ts')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('differs at step 50, and last agreed at step 40'),
  });
  expect(await replay('run', '--game', 'redeclared.ts')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('other declarations'),
  });
});

test("a player's prediction lacks the commands that were still under way", async () => {
  const { file, replay } = stored();
  const x = async (...args) => JSON.parse((await replay(file, '--step', ...args)).stdout).x;
  const [earlier, seen, truth] = [await x('40'), await x('60', '--player', '1'), await x('60')];
  expect(seen).toBeGreaterThan(earlier);
  expect(seen).toBeLessThan(truth);
});

test('a file on its own needs its game; a damaged or missing one never passes', async () => {
  const { dir, file, replay } = stored();
  copyFileSync(file, join(dir, 'sent.replay'));
  expect(await replay('sent.replay')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--game') });
  expect((await replay('sent.replay', '--game', 'game.ts')).exitCode).toBe(0);
  writeFileSync(join(dir, 'sent.replay'), readFileSync(file).subarray(0, 300));
  expect(await replay('sent.replay')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('cut short') });
  rmSync(file);
  expect(await replay('run')).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('left no replay') });
});

test('a replay of format 1 still plays', async () => {
  const sample = (name) => packagePath('test/samples', name);
  const game = folderWith({ 'game.ts': driftGame() });
  const { exitCode, stdout } = await zerolag(game, 'replay', sample('replay-1.replay'), '--game', 'game.ts');
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('120 steps')]);
});
