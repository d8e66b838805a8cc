import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { driftGame } from './determinism.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

const synctestOf = (extra) => zerolag(folderWith({ 'game.ts': driftGame(extra) }), 'synctest', 'game.ts');

test("arena passes, for each of an experiment's game options", async () => {
  const folder = folderWith({
    'experiment.yaml': 'duration: 3s\nwarmup: 0\nmatrix: { gameOptions.entities: [0, 30] }',
  });
  const { exitCode, stdout } = await zerolag(folder, 'synctest', '--depth', '5');
  expect(stdout.match(/^ok .*entities=\d+: 180 steps, each rolled back by 5/gm)).toHaveLength(2);
  expect(exitCode).toBe(0);
});

test.each([
  ['a variable outside the declaration', 'if (step >= 70) state.bits = ++outside;'],
  ['Math.random', 'if (step >= 70) state.bits = bitsOf(Math.random());'],
])('finds %s, with the step and the field', async (_, extra) => {
  const { exitCode, stdout } = await synctestOf(extra);
  expect(stdout).toMatch(
    /^FAIL game.ts: the state first differs at step 71:\n {2}bits is \d+ after a rollback, but \d+ without/,
  );
  expect(exitCode).toBe(1);
});

test("gives an exception's file, line, step and seed", async () => {
  const { exitCode, stdout } = await synctestOf(`if (step === 9) throw new Error('boom');`);
  expect(stdout).toMatch(/at step 9 with seed \d+: Error: boom \(game.ts, line 16\)/);
  expect(exitCode).toBe(1);
});

test('warns of each line that calls a function in which engines differ, and passes', async () => {
  const extra = 'if (step > 99) state.x += Math.pow(1.01, step % 9);\nstate.x += hypot(step, 3);';
  const game = `${driftGame(extra)}const { hypot } = Math; const atLoad = Math.sin(1);`;
  const { exitCode, stdout } = await zerolag(folderWith({ 'game.ts': game }), 'synctest', 'game.ts');
  expect(stdout).toMatch(/^ok .*\nwarning game.ts: players in different browsers may desync/);
  expect(stdout.match(/^ {2}Math.*/gm)).toEqual(['  Math.hypot (game.ts, line 17)', '  Math.pow (game.ts, line 16)']);
  expect(exitCode).toBe(0);
});

test('names the line that uses an item after its removal', async () => {
  const extra =
    'state.a.add(); state.a.add(); const item = state.a.at(0); state.a.removeAt(0);\nstate.a.push(item); state.a.clear();';
  const game = driftGame(extra).replace('bits: t.u32', 'a: t.list(t.vec2, 3)');
  const { exitCode, stdout } = await zerolag(folderWith({ 'game.ts': game }), 'synctest', 'game.ts');
  expect(stdout).toMatch(/^FAIL .* a\[0\] was removed or moved after it was read.*\(game.ts, line 17\)/);
  expect(exitCode).toBe(1);
});

test('refuses a game that is not there', async () => {
  const { exitCode, stderr } = await zerolag(folderWith({}), 'synctest', 'gone.ts');
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/there is no game at .*gone\.ts/)]);
});

test('takes as many players as the game needs, and needs no costs for slow devices', async () => {
  const arena = JSON.stringify(packagePath('dist/clients/arena/index.js'));
  const folder = folderWith({
    'four.ts': `import arena from ${arena}; export default { ...arena, costs: undefined, players: { min: 4, max: 4 } };`,
    'experiment.yaml': 'game: four.ts\nduration: 1s\nwarmup: 0\ndevice: old-phone\ngameOptions: { entities: 0 }',
  });
  expect(await zerolag(folder, 'synctest')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^ok/) });
});

test('--browsers uses the browser that there is, and says which it left out', async () => {
  const folder = folderWith({ 'experiment.yaml': 'duration: 1s\nwarmup: 0\ngameOptions: { entities: 0 }' });
  writeFileSync(join(folder, 'firefox'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`).stubEnv('FIREFOX_PATH', '');
  const { exitCode, stdout, stderr } = await zerolag(folder, 'synctest', '--browsers');
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/^Firefox is not compared/)]);
  expect(stdout).toMatch(/^ok .*Chromium [\d.]+ computes every state/m);
});
