import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SinglePlayer } from '../../engine/index.ts';
import ball from '../../examples/ball/game.ts';
import { computer } from '../../examples/ball/keys.ts';
import { createPitch, tick } from '../../examples/ball/pitch.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { answerOf, example, ONE_WORKER } from './examples.fixture.ts';
import { screensOf, useOfflineBrowser } from './report.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

const open = useOfflineBrowser();
const read = (path) => readFileSync(packagePath(path), 'utf8');

test('ball: the glue that the guide prints is 20 lines, around a game that knows nothing of the engine', () => {
  const glue = read('examples/ball/game.ts');
  expect(glue.trimEnd().split('\n').length).toBeLessThanOrEqual(20);
  expect(read('docs/porting.md')).toContain(glue);
  for (const file of ['pitch', 'keys', 'paint']) expect(read(`examples/ball/${file}.ts`)).not.toContain('zerolag-lab');
});

test('ball: alone, and through the view’s copy, it gives bit for bit what the bare tick gives', () => {
  const match = new SinglePlayer(ball.game, { players: 2 });
  const bare = createPitch(2);
  for (let step = 1; step <= 1800; step++) {
    const keys = [computer(bare, 0), step % 200 < 100 ? computer(bare, 1) : 0];
    for (const player of [0, 1]) match.issue('input', { keys: keys[player] }, player);
    tick(bare, keys);
    const { state } = match.frame((step + 0.5) * (1000 / 60));
    if (step % 30 === 0) expect([match.state.pitch, state.pitch]).toStrictEqual([bare, bare]);
  }
  expect(bare.goals[0]).toBeGreaterThan(0);
  const { players, lastKicker } = match.frame(30_010).state.pitch;
  expect(players).toContain(lastKicker);
});

test('ball: a player whose keys come too late loses', async () => {
  const each = await answerOf('ball/experiment', '--set', 'duration=20s', '--set', 'repeats=2');
  expect(each('deferRate', 1)).toEqual([0, 0, 1]);
  expect(each('game.score.mean', 0).at(-1)).toBeGreaterThan(each('game.score.mean', 1).at(-1));
});

test('rapier: players and relay stay in sync through rollbacks, and the report plays the match', async () => {
  const dir = folderWith();
  const shortened = ['--set', 'duration=2s', '--set', 'warmup=0s', '--set', 'repeats=1'];
  const run = await zerolag(dir, 'run', example('rapier/experiment'), '--out', 'run', ...shortened, ...ONE_WORKER);
  expect(run.exitCode, run.stdout + run.stderr).toBe(0);
  const [{ status, metrics }] = resultsIn(dir, 'run').cells;
  expect([status, metrics['rollbackDepth.max'] >= 5, metrics.hashChecks >= 2 * 12]).toEqual(['ok', true, true]);

  const page = await open(join(dir, 'run/report.html'));
  const [opening] = await screensOf(page);
  await page.getByLabel('Step of the replay').fill('1');
  await expect.poll(async () => (await screensOf(page))[0], { timeout: 30_000 }).not.toBe(opening);
});
