import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { planted, SCAFFOLD } from '../../lab/plan/games/scaffold.fixture.ts';
import { answerOf } from './examples.fixture.ts';
import { OOPS, run, STEP } from './game-faults.fixture.ts';
import { gameRepository } from './repository.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

const LOOK = 'return ({ state }, issue, now) => {';
const cellsOf = ({ dir }) => resultsIn(dir, 'run').cells;

test("the scaffold's bot beats the schedule, lag changes its match, and that can be replayed and explained", async () => {
  const players = [{ script: 'collector', reaction: '100ms' }, {}];
  const matrix = { 'network.rtt': ['20ms', '200ms'] };
  const ran = await run({ 'game.ts': SCAFFOLD }, { game: 'game.ts', duration: '8s', players, matrix });
  const [near, far] = cellsOf(ran);
  expect(near.conditions.players.map(({ script }) => script)).toEqual(['collector, reacting in 100 ms', 'wanderer']);
  expect([near, far].map(({ players }) => players[0].metrics.winRate)).toEqual([1, 1]);
  expect(near.finalHashes).not.toEqual(far.finalHashes);
  expect((await zerolag(ran.dir, 'replay', 'run')).exitCode).toBe(0);
  expect(await zerolag(ran.dir, 'explain', 'run')).toMatchObject({ exitCode: 0, stderr: '' });
});

test('synctest plays what a seeing bot issued, and finds a fault that only such play reaches', async () => {
  const fault = 'if (state.runners.at(0).score > 8) state.coinsDropped = Math.random() * 1e9;';
  const dir = folderWith({ 'game.ts': planted(STEP, fault).source });
  const synctest = (script) => zerolag(dir, 'synctest', 'game.ts', '--set', `script=${script}`, '--set', 'duration=8s');
  expect((await synctest('wanderer')).exitCode).toBe(0);
  expect(await synctest('collector')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('coinsDropped') });
});

test('the gate against a revision records a seeing bot, and names its line if it throws', async () => {
  const { dir, write, commit } = await gameRepository();
  const gate = () =>
    zerolag(dir, 'gate', 'experiment.yaml', '--base', 'HEAD', '--set', 'script=collector', '--budget', '1ms');
  write('game.ts', SCAFFOLD);
  await commit();
  write('game.ts', SCAFFOLD.replace('run: 220', 'run: 221'));
  expect(await gate()).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('time ran out') });
  const { source, line } = planted(LOOK, OOPS);
  write('game.ts', source);
  expect(await gate()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`oops (game.ts, line ${line})`) });
});

test("fighter's bot blocks every kick that it sees in time, and none that it sees too late", async () => {
  const kicks = [{ command: 'strike', at: '0s', every: '1500ms', args: { kind: 'kick' } }];
  const source = `import fighter from ${JSON.stringify(packagePath('examples/fighter.ts'))};
    const { boxer } = fighter.bots;
    const guardOnly = (context) => {
      const decide = boxer(context);
      return (scene, issue, now) => decide(scene, (name, args) => name === 'stand' && issue(name, args), now);
    };
    export default { ...fighter, bots: { guardOnly } };`;
  const settings = { game: 'game.ts', warmup: '1s', duration: '6s', players: [{ script: kicks }, {}] };
  const ran = await run({ 'game.ts': source }, { ...settings, matrix: { 'network.rtt': ['60ms', '200ms'] } });
  expect(cellsOf(ran).map(({ players }) => players[0].metrics['game.hits.mean'])).toEqual([0, 4]);
});

test('lag and winning: equal players win half, lag makes shots harder to dodge, and past the timeout it loses', async () => {
  const shortened = ['repeats=8', 'duration=10s', 'matrix.players.1.network.rtt=[20ms,360ms,440ms]'];
  const each = await answerOf('lag-and-winning', ...shortened.flatMap((set) => ['--set', set]));
  const [[low, high], , [, highest]] = each.intervals('winRate', 1);
  expect([low < 0.5, 0.5 < high, highest < 0.5]).toEqual([true, true, true]);
  const [near, far, cancelled] = each('game.hitRate.mean', 1);
  expect(far).toBeGreaterThan(1.5 * near);
  expect(cancelled).toBe(0);
});
