import { join } from 'node:path';
import { expect, it } from 'vitest';
import { InputError } from '../../exit.ts';
import { folderWith } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';
import { workloadsOf } from './workloads.ts';

const FILES = {
  'e.yaml': 'runner: browser\ngame:\n  server: npm start\n  url: http://localhost:$PORT/?as=$PLAYER\nscript: play.ts\n',
  'play.ts': 'export async function play(): Promise<void> {}',
  'watch.js': "export const join = () => 'watching';",
  'default.ts': 'export default async () => {};',
  'broken.ts': "import 'nowhere';",
};

const load = (set = [], files = {}) => loadExperiment(join(folderWith({ ...FILES, ...files }), 'e.yaml'), { set });

it.each([
  ['runner=sim', /runner: sim plays only games on ZeroLag.*runner: browser/],
  ['engine.inputDelay=2', /engine: .*Remove it. `gameOptions`/],
  ['relay.simulate=always', /relay: .*Remove it/],
  ['transport=webrtc', /transport: .*chooses its own transports/],
  ['game.url=localhost:3000', /game.url: .*not the URL of a page.*http:/],
  ['game.url=https://game.example/', /game.url: .*must be on this machine/],
  ['game.url=http://127.0.0.1.example/', /game.url: .*must be on this machine/],
  ['game.server=" "', /game.server: It is empty/],
  ['game={ server: npm start }', /game.url: It is missing/],
  ['game.sever=x', /game.sever: .*Did you mean "server"/],
  ['script=null', /script: .*Give the path of a Playwright script/],
  ['script=duel', /script: There is no file .*duel/],
  ['script=default.ts', /script: .*exports neither `join` nor `play`/],
  ['script=broken.ts', /script: .*does not build.*nowhere/s],
  ['players.1.device={ stepCost: 5ms }', /players.1.device: .*Use slowdown/],
  ['device.clockDrift=1%', /device: .*Remove clockOffset and clockDrift/],
  ['device.frameRate=0', /device: .*from 1 to 60/],
])('refuses %s for a game on another netcode, with a remedy', async (set, message) => {
  const error = await load([set]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it('gives each player its own script, and the server any option', async () => {
  const plan = (await (await load(['players.1.script=watch.js', 'gameOptions.map=docks'])).cell(0)).planOfAnyKind(0);
  expect(plan.game.scripts.map((code) => code.includes('watching'))).toEqual([false, true]);
  expect(plan.settings.options).toEqual({ map: 'docks' });
});

it('has the same conditions in any folder, and others with another script', async () => {
  const conditions = async (files) => (await (await load([], files)).cell(0)).asked().conditions.fingerprint;
  expect(await conditions({})).toBe(await conditions({}));
  expect(await conditions({})).not.toBe(await conditions({ 'play.ts': FILES['watch.js'] }));
});

it("is refused by what needs a game's module", async () => {
  await expect(workloadsOf(await load())).rejects.toThrow(/needs a game on ZeroLag.*--baseline/);
});
