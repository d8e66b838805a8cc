import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { planted } from '../../lab/plan/games/scaffold.fixture.ts';
import { run } from '../e2e/game-faults.fixture.ts';
import { resultsIn } from '../e2e/zerolag.fixture.ts';

test('in Chromium too a bot parries every attack that it sees in time, and none that it reacts to too late', async () => {
  const attacks = [{ command: 'attack', at: '0s', every: '800ms', args: {} }];
  const settings = {
    runner: 'browser',
    game: packagePath('lab/runners/sim/parry.fixture.ts'),
    warmup: '1s',
    duration: '4s',
    network: { rtt: '160ms' },
    players: [{ script: attacks }, { script: 'defender' }],
    matrix: { 'players.1.reaction': ['0ms', '200ms'] },
  };
  const { dir } = await run({}, settings);
  const figures = ({ players: [attacker, { metrics }] }) => [
    attacker.metrics['game.attacks.mean'],
    metrics['commands.issued'],
    metrics['game.parried.mean'],
  ];
  expect(resultsIn(dir, 'run').cells.map(figures)).toEqual([
    [5, 5, 5],
    [5, 5, 0],
  ]);
});

test('a bot that hangs in Chromium fails its cell, with its line', async () => {
  const { source, line } = planted('issue, now) => {', 'while (now > 300);');
  const settings = { runner: 'browser', game: 'game.ts', players: [{}, { script: 'collector' }] };
  const { dir, exitCode } = await run({ 'game.ts': source }, settings);
  expect(resultsIn(dir, 'run').cells[0]).toMatchObject({
    status: 'failed',
    reasons: expect.arrayContaining([expect.stringMatching(`player 1.*A bot hung: .* \\(game.ts, line ${line}\\)`)]),
  });
  expect(exitCode).toBe(3);
});
