import { expect, test } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { ADDER } from '../../lab/plan/games/adder.fixture.ts';
import { example } from '../e2e/examples.fixture.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

/** `draw` runs on the page, and throws unless it gets its own thread's class and WebAssembly. */
const GAME = `
import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';
import adder from './adder.wasm';
let add;
class Spark {
  age = 0;
  burn() { this.age = add(this.age, 1); }
}
const game = defineGame({
  name: 'sparks', options: {}, commands: { strike: command({}) },
  async init() { ({ add } = (await WebAssembly.instantiate(adder)).instance.exports); },
  state: () => t.struct({ sparks: t.plain() }),
  setup(state) { state.sparks = new Set(); },
  step({ sparks }, commands) {
    for (const { type } of commands) if (type === 'strike') sparks.add(new Spark());
    for (const spark of sparks) spark.burn();
  },
});
export default defineGameModule({
  game,
  bots: { striker: [{ command: 'strike', every: 200, args: {} }] },
  draw(_, { state }) { for (const spark of state.sparks) spark.burn(); },
});`;

const IN_BROWSER = ['--runner', 'browser', '--set', 'duration=2s', '--set', 'repeats=1', '--out', 'run'];

test.each([
  ['a class that a step first makes, and a .wasm file', 'sparks.yaml'],
  ['Rapier', example('rapier/experiment')],
])('pages, Workers and the relay stay in sync on %s', async (_, experiment) => {
  const yaml = 'game: game.js\nnetwork: { rtt: 100ms }\nrelay: { simulate: always }';
  const dir = folderWith({ 'game.js': GAME, 'adder.wasm': ADDER, 'sparks.yaml': yaml });
  const { stdout, stderr } = await zerolag(dir, 'run', experiment, ...IN_BROWSER);
  const [{ status, metrics }] = resultsIn(dir, 'run').cells;
  // Two physics worlds can crowd a small host. That spoils the timings, but a desync or a failure would still be told.
  expect(status, stdout + stderr).toBeOneOf(['ok', 'invalid']);
  expect(metrics['rollbackDepth.max']).toBeGreaterThan(4);
  expect(metrics.hashChecks).toBeGreaterThanOrEqual(2 * 12);
  expect(metrics['frameTime.count']).toBeGreaterThan(20);
});
