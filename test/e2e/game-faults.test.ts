import { expect, test } from 'vitest';
import { planted } from '../../lab/plan/games/scaffold.fixture.ts';
import { expectEachTold, FAULTS, OOPS, run, STEP } from './game-faults.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

test("in sim, a game's exception is told with its own file and line, the step and the seed", () =>
  expectEachTold('sim', FAULTS));

test("a thrown text and a bot's wrong arguments are told, and no line of the lab is blamed", async () => {
  const files = {
    'text.ts': planted(STEP, "if (context.step === 30) throw 'oops';").source,
    'range.ts': planted('dash: () => ({}),', 'steer: () => ({ x: 300, y: 0 }),').source,
  };
  const { dir } = await run(files, { matrix: { game: Object.keys(files) } });
  const [text, range] = resultsIn(dir, 'run').cells.map(({ reasons }) => reasons.join());
  expect(text).toMatch(/step 30 with seed 7: oops\.?$/);
  expect(range).toMatch(/the bot's "steer" failed .* seed 7: RangeError: .*300/);
  expect(range).not.toContain(', line ');
});

test('the seed that a later repeat names brings the same fault back', async () => {
  const files = { 'game.ts': planted(STEP, `if (context.seed !== 7 && state.random.int(20) === 0) ${OOPS}`).source };
  const faultOf = async (...args) =>
    (await run(files, { game: 'game.ts' }, ...args)).stdout.match(/threw at step \d+ with seed (\d+)/);
  const [first, seed] = await faultOf('--set', 'repeats=2');
  expect((await faultOf('--set', `seed=${seed}`))[0]).toBe(first);
});

test.each([
  ['at load', 'const WIDTH', OOPS],
  ['in its declaration of the state', 'state({ coins }) {', OOPS],
  ['in its cost model', 'players: { min', `costs() { ${OOPS} },`],
])('a game that throws %s is refused with its file and line, before anything runs', async (_, anchor, code) => {
  const { source, line } = planted(anchor, code);
  const { exitCode, stderr } = await run({ 'game.ts': source }, { game: 'game.ts', runner: 'browser' });
  expect(stderr).toContain(`oops (game.ts, line ${line})`);
  expect(stderr).not.toContain('    at ');
  expect(exitCode).toBe(2);
});

test('a cost model that gives no time is refused', async () => {
  const { source } = planted('players: { min', 'costs: ({ ships }) => ({ step: ships * 0.1, copy: 0, hash: 0 }),');
  const { exitCode, stderr } = await run({ 'game.ts': source }, { game: 'game.ts' });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('gave NaN for step')]);
});

test('Math.random planted in the scaffold is found by run and by synctest, with the step and the field', async () => {
  const { source } = planted(STEP, 'if (context.step === 45) state.coins.at(3).id = Math.random() * 1e9;');
  const { dir, ...ran } = await run({ 'game.ts': source }, { game: 'game.ts', network: { rtt: '80ms' } });
  expect(ran).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/at step 46: coins\[3\]\.id is \d+/) });
  expect(await zerolag(dir, 'synctest', 'game.ts')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/at step 46:\n +coins\[3\]\.id is \d+/),
  });
});
