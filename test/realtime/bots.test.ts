import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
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
