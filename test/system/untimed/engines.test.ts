import { expect, test } from 'vitest';
import { packagePath } from '../../../lab/package-root.ts';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { driftGame } from '../../e2e/determinism.fixture.ts';
import { zerolag } from '../../e2e/zerolag.fixture.ts';

test('one replay of arena has the same hashes in Node, Chromium and Firefox', async () => {
  const { exitCode, stdout } = await zerolag(folderWith({}), 'synctest', 'arena', '--browsers', '--set', 'players=4');
  expect(stdout).toMatch(/^ok .*Firefox \d+.* computes every state as Node/m);
  expect(stdout).toMatch(/^ok .*Chromium \d+.* computes every state as Node/m);
  expect(exitCode).toBe(0);
});

test("a game that trusts Math's transcendental functions passes in Node alone, and fails across engines", async () => {
  const extra = 'state.bits = bitsOf(Math.sin(step) + Math.pow(1.01, step / 7) + Math.hypot(step, 0.3));';
  const folder = folderWith({ 'game.ts': driftGame(extra) });
  const { exitCode, stdout } = await zerolag(folder, 'synctest', 'game.ts', '--browsers');
  expect(stdout).toMatch(/^ok .*never rolls back/);
  expect(stdout).toMatch(/^FAIL .*first differs at step \d+:\n {2}bits is \d+ in Firefox [\d.]+, but \d+ in Node/m);
  expect(exitCode).toBe(1);
});

test.each(['ball', 'rapier'])('the %s example has the same states in Node, Chromium and Firefox', async (name) => {
  const options = ['--browsers', '--depth', '2', '--set', 'duration=4s', '--set', 'warmup=0s'];
  const { exitCode, stdout } = await zerolag(
    folderWith({}),
    'synctest',
    packagePath(`examples/${name}/game.ts`),
    ...options,
  );
  expect(stdout.match(/^\w+/gm)).toEqual(['ok', 'ok', 'ok']);
  expect(exitCode).toBe(0);
});
