import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { gameRepository, gameWorking } from '../e2e/repository.fixture.ts';
import { printedCommand, zerolag } from '../e2e/zerolag.fixture.ts';

it("fails a step that is slower than a git revision's, and leaves the working tree and the index as they were", async () => {
  const { dir, git, write } = await gameRepository();
  write('game.ts', gameWorking(3000));
  await git('add', 'game.ts');
  write('game.ts', gameWorking(4000));
  write('notes.txt', 'untracked');
  const questions = [['status', '--porcelain', '--ignored'], ['diff'], ['diff', '--cached'], ['worktree', 'list']];
  const state = async () => [
    readFileSync(join(dir, 'game.ts'), 'utf8'),
    ...(await Promise.all(questions.map((question) => git('--no-optional-locks', ...question)))),
  ];
  const before = await state();
  const { exitCode, stdout } = await zerolag(dir, 'gate', 'experiment.yaml', '--base', 'HEAD');
  expect(stdout).toMatch(/\| step .*\| worse/);
  expect(printedCommand(stdout)).toBe('zerolag gate experiment.yaml --base HEAD');
  expect(exitCode).toBe(1);
  expect(await state()).toEqual(before);
});
