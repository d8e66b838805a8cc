import { join } from 'node:path';
import { expect, it } from 'vitest';
import { InputError } from '../../exit.ts';
import { folderWith } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';

const FILE = 'runner: browser\ngame: { server: ./server, client: ./bot, protocol: udp }\n';
const load = (...set) => loadExperiment(join(folderWith({ 'e.yaml': FILE }), 'e.yaml'), { set });

it.each([
  ['runner=sim', /runner: sim plays only games on ZeroLag/],
  ['game.protocol=null', /game.protocol: Write udp or tcp/],
  ['game.protocol=quic', /game.protocol: Write udp or tcp/],
  ['game.client=""', /game.client: It is empty/],
  ['game.imag=x', /game.imag: .*Did you mean "image"/],
  ['game.url=http://localhost/', /game.url: There is no setting "url"/],
  ['game.image=my-game', /game.image: Only `runner: docker`/],
  ['game.image=--help', /game.image: Write an image's name/],
  ['transport=websocket', /transport: .*game.protocol/],
  ['engine.inputDelay=2', /engine: .*Remove it/],
  ['script=duel', /script: A native client plays by itself/],
  ['players.1.script=[]', /players.1.script: A native client plays by itself/],
  ['device=old-phone', /device: The lab cannot slow a native client/],
  ['players.1.device.frameRate=30', /players.1.device: The lab cannot slow/],
  ['population={ device: { desktop: 100% } }', /population.device.*The lab cannot slow/],
  ['network.udp=blocked', /network.udp: With UDP blocked/],
])('refuses %s for a native game, with a remedy', async (set, message) => {
  const error = await load(set).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it('takes a device that changes nothing, and blocked UDP for a game over TCP', async () => {
  const cell = await (await load('device.slowdown=1', 'network.udp=blocked', 'game.protocol=tcp')).cell(0);
  expect(cell.planOfAnyKind(0)).toMatchObject({ kind: 'native', game: { client: './bot', protocol: 'tcp' } });
  expect(cell.asked().settings.transport).toBe('tcp');
});
