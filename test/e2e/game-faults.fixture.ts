import { expect } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { planted } from '../../lab/plan/games/scaffold.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

export const STEP = 'step(state, issued, context) {';
export const OOPS = "throw new Error('oops');";
export const threwAt = (step, what = 'Error: oops') => `the game threw at step ${step} with seed 7: ${what}`;

/** By the game's file: where its fault is planted, the fault, and what must be said of it before its file and line. */
export const FAULTS = {
  'in step.ts': [STEP, `if (context.step === 30) ${OOPS}`, threwAt(30)],
  'in-the-engine.ts': [STEP, 'if (context.step === 30) state.runners.at(9);', threwAt(30, 'RangeError: .+')],
  'in-setup.ts': ['setup(state,', OOPS, threwAt(0)],
  'in-positions.ts': ['positions(state, place) {', OOPS, threwAt('\\d+')],
  'in-is-over.ts': ['smooth: move,', `isOver() { ${OOPS} },`, threwAt('\\d+')],
  'in-seeing-bot.ts': [
    'bots: {',
    `first: () => (_scene, _issue, now) => { if (now > 500) ${OOPS} },`,
    'the bot "first" failed for player \\d at \\d+ ms with seed 7: Error: oops',
  ],
  'in-bot.ts': [
    'dash: () => ({}),',
    `steer() { ${OOPS} },`,
    'the bot\'s "steer" failed for player \\d at \\d+ ms with seed 7: Error: oops',
  ],
};

export async function run(files, settings, ...args) {
  const experiment = JSON.stringify({ duration: '2s', warmup: 0, seed: 7, ...settings });
  const dir = folderWith({ ...files, 'experiment.json': experiment });
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', 'experiment.json', '--out', 'run', ...args);
  return { dir, exitCode, stdout, stderr };
}

export async function expectEachTold(runner, faults) {
  const games = Object.entries(faults).map(([file, [anchor, code, told]]) => ({
    file,
    told,
    ...planted(anchor, code),
  }));
  const files = Object.fromEntries(games.map(({ file, source }) => [file, source]));
  const { dir, exitCode, stdout } = await run(files, { runner, matrix: { game: Object.keys(files) } });
  expect(resultsIn(dir, 'run').cells.map(({ status, reasons }) => [status, ...reasons])).toEqual(
    games.map(({ file, line, told }) => ['failed', expect.stringMatching(`${told} \\(${file}, line ${line}\\)`)]),
  );
  expect(stdout).toContain(`${threwAt(30)} (in step.ts, line ${games[0].line})`);
  expect(exitCode).toBe(3);
}
