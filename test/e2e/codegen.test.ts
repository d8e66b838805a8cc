import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { engineAliases } from '../../lab/plan/games/index.ts';
import { driftGame } from './determinism.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

const PLAY = `
import './generated.js';
import { SinglePlayer } from 'zerolag-lab/engine';
import module from './game.ts';
const match = new SinglePlayer(module.game, { options: { named: process.argv[2] === 'named' } });
match.issue('push', { by: 7 });
match.frame(100);
console.log(match.state.x);
`;

async function playWithoutEval(cwd, ...args) {
  await build({
    absWorkingDir: cwd,
    entryPoints: ['play.ts'],
    outfile: 'play.cjs',
    bundle: true,
    alias: engineAliases,
  });
  return execa('node', ['--disallow-code-generation-from-strings', 'play.cjs', ...args], { cwd, reject: false });
}

test('the module lets a game run where eval is forbidden, and says when it is out of date', async () => {
  const dir = folderWith({ 'game.ts': driftGame(), 'play.ts': PLAY });
  expect((await zerolag(dir, 'codegen', 'game.ts', '--out', 'generated.js')).exitCode).toBe(0);
  expect((await playWithoutEval(dir)).stdout).toBe('7');
  expect((await playWithoutEval(dir, 'named')).stderr).toContain('Run `zerolag codegen` again');
  await zerolag(dir, 'codegen', 'game.ts', '--out', 'generated.js', '--option', 'named=true');
  expect((await playWithoutEval(dir, 'named')).stdout).toBe('7');
});

test('it overwrites no other file, and refuses an unknown option', async () => {
  const dir = folderWith({ 'game.ts': driftGame() });
  expect((await zerolag(dir, 'codegen', 'game.ts', '--out', 'game.ts')).exitCode).toBe(2);
  expect(readFileSync(join(dir, 'game.ts'), 'utf8')).toBe(driftGame());
  const { exitCode, stderr } = await zerolag(dir, 'codegen', 'game.ts', '--option', 'nmed=true');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('named=false')]);
});
