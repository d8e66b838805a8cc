import { expect, test } from 'vitest';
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

test('refuses a game that is not there', async () => {
  const { exitCode, stderr } = await zerolag(folderWith({}), 'synctest', 'gone.ts');
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/there is no game at .*gone\.ts/)]);
});
