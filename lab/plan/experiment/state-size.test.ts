import { expect, test } from 'vitest';
import { folderWith } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';

const gameWith = (tiles, setup) => `
import { defineGame, defineGameModule, t } from 'zerolag-lab/engine';
const game = defineGame({
  name: 'huge', options: { mib: 1 }, commands: {},
  state: ({ mib }) => t.struct({ tiles: ${tiles} }),
  setup(state, { options: { mib } }) { ${setup} },
  step() {},
});
export default defineGameModule({ game, bots: {}, randomArgs: {} });`;

test.each([
  ['in the buffer', gameWith('t.list(t.i32, mib * 2 ** 18)', '')],
  ['beside it', gameWith('t.plain()', 'state.tiles = new Int32Array(mib * 2 ** 18);')],
])('a state too large for the history’s budget is refused before the run: %s', async (_, source) => {
  const baseDir = folderWith({ 'huge.ts': source });
  const load = (mib) => loadExperiment({ game: 'huge.ts', gameOptions: { mib } }, { baseDir });
  await expect(load(31)).resolves.toBeDefined();
  await expect(load(33)).rejects.toThrow(/gameOptions.mib: the state takes 33.0 MiB, and the limit is 32: .* 128 MiB/);
});
