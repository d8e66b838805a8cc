import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../exit.ts';
import { COUNTER_GAME, folderWith } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';

async function refusalOf(text, options = {}) {
  const dir = folderWith({ 'e.yaml': text, 'counter.ts': COUNTER_GAME, 'junk.replay': 'junk' });
  const error = await loadExperiment(join(dir, 'e.yaml'), options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message.replaceAll(join(dir, '/'), '');
}

const many = (count) => JSON.stringify(Array.from({ length: count }, (_, index) => index));

describe('a mistake is refused with its file, line, setting and remedy', () => {
  it.each([
    ['durration: 5s', /^e.yaml:2: durration: .*Did you mean "duration"/],
    ['engine:\n  timout: 5ms', /^e.yaml:3: engine.timout: .*Did you mean "timeout"/],
    ['network:\n  rtt: 80ms\n  jiter: 5ms', /^e.yaml:4: network.jiter: .*"jitter"/],
    ['network.rtt: 80ms', /^e.yaml:2: network.rtt: .*one key inside the other/],
    ['network: { rtt: 100 }', /^e.yaml:2: network.rtt: 100 has no unit.*80ms/],
    ['network: { loss: 0.02 }', /^e.yaml:2: network.loss: 0.02 has no unit/],
    ['network: { loss: 120% }', /^e.yaml:2: network.loss: .*0% to 100%/],
    ['network: { trace: gone.txt }', /^e.yaml:2: network.trace: .*gone.txt/],
    ['duration: 20', /^e.yaml:2: duration: 20 has no unit/],
    ['duration: 0', /^e.yaml:2: duration: Nothing would be measured/],
    ['duration: 2h', /^e.yaml:2: duration: .*The most is 60min/],
    ['repeats: 1e9', /^e.yaml:2: repeats: .*The most is 1000/],
    ['repeats: 1.5', /^e.yaml:2: repeats: .*whole number/],
    ['format: 2', /^e.yaml:2: format: .*Upgrade/],
    ['runner: browsr', /^e.yaml:2: runner: .*Did you mean "browser"/],
    ['runner: browser\ntransport: udp', /^e.yaml:3: transport: .*Use webrtc/],
    ['engine: { stepRate: 0 }', /^e.yaml:2: engine.stepRate: .*from 1 to 1000/],
    ['engine: { inputDelay: 30ms }', /^e.yaml:2: engine.inputDelay: .*no unit/],
    ['relay: { simulate: sometimes }', /^e.yaml:2: relay.simulate: .*never, always/],
    ['relay: { simulate: true }', /^e.yaml:2: relay.simulate: .*never, always/],
    ['network: {rtt:80ms}', /^e.yaml:2: network.rtt:80ms: .*space after the colon/],
    ['network: { loss: 1,5% }', /^e.yaml:2: .*decimals with a point/m],
    ['device: { slowdown: 4x }', /^e.yaml:2: device.slowdown: 4x is not a plain number/],
    ['game: gone.ts', /^e.yaml:2: game: .*gone.ts/],
    ['gameOptions: { entitys: 5 }', /^e.yaml:2: gameOptions.entitys: .*"entities"/],
    ['gameOptions: { entities: lots }', /^e.yaml:2: gameOptions.entities: .*Write a number/],
    ['gameOptions: { entities: -1 }', /^e.yaml:2: gameOptions.entities: /],
    ['players: 12', /^e.yaml:2: players: arena is for 1 to 8/],
    ['players: []', /^e.yaml:2: players: The list is empty/],
    ['players:\n  - {}\n  - { devise: old-phone }', /^e.yaml:4: players.1.devise: .*"device"/],
    ['players:\n  - {}\n  - { device: old-fone }', /^e.yaml:4: players.1.device: .*old-phone/],
    ['network: { rtt: 9 }\nplayers:\n  - { network: { loss: 1% } }', /^e.yaml:2: network.rtt: /],
    ['script: dual', /^e.yaml:2: script: .*Did you mean "duel"/],
    ['script:\n  - { command: shot, every: 1s }', /^e.yaml:3: script.0.command: .*"shoot"/],
    ['script:\n  - { command: shoot }', /^e.yaml:3: script.0: .*every/],
    ['script:\n  - { command: shoot, every: 0 }', /^e.yaml:3: script.0.every: .*The least is 1ms/],
    ['script:\n  - { command: shoot, at: 1s, args: { angle: 1 } }', /^e.yaml:3: script.0.args: .*assist/],
    ['script: { replay: gone.replay }', /^e.yaml:2: script.replay: gone.replay does not exist/],
    ['script: { replay: junk.replay }', /^e.yaml:2: script.replay: junk.replay cannot be read/],
    ['events:\n  - { at: 1s, player: 2, freeze: true }', /^e.yaml:3: events.0.player: .*from 0 to 1/],
    ['events:\n  - { at: 1s }', /^e.yaml:3: events.0: The event does nothing/],
    ['events:\n  - { at: 30s, freeze: true }', /^e.yaml:3: events.0.at: 30s never comes/],
    ['events:\n  - { network: { loss: 2 } }\n  - { network: { rtt: 1s } }', /^e.yaml:3: events.0.network.loss: /],
    ['matrix:\n  network.rtt: []', /^e.yaml:3: matrix.network.rtt: The axis is empty/],
    ['matrix:\n  network.rtt:', /^e.yaml:3: matrix.network.rtt: The axis is empty/],
    ['matrix:\n  network.rtt: 20ms, 80ms', /^e.yaml:3: matrix.network.rtt: .*a list/],
    ['matrix:\n  network:\n    rtt: [20ms]', /^e.yaml:3: matrix.network: .*"network.rtt: /],
    ['matrix:\n  network.rtt:\n    - 20ms\n    - 80', /^e.yaml:5: network.rtt: 80 has no unit[^\n]*$/],
    ['matrix:\n  netwrk.rtt: [20ms]', /^e.yaml:3: netwrk: .*"network"/],
    ['matrix:\n  seed: [1, 1]', /^e.yaml:3: matrix.seed.1: 1 is there twice/],
    ['matrix:\n  name: [a, b]', /^e.yaml:3: matrix.name: .*cannot be an axis/],
    ['matrix:\n  players.2.device: [desktop]', /^e.yaml:3: players.2.device: players has 2 entries/],
    [`matrix:\n  seed: ${many(400)}\n  repeats: ${many(400)}`, /^e.yaml:2: matrix: It has 160,000 cells/],
    ['thresholds:\n  - cancelRat < 1%', /^e.yaml:3: thresholds.0: .*Did you mean "cancelRate"/],
    ['thresholds:\n  - rollbackDepth < 3', /^e.yaml:3: thresholds.0: .*rollbackDepth.p95/],
    ['thresholds:\n  - cancelRate < 5', /^e.yaml:3: thresholds.0: .*write 5%/],
    ['thresholds:\n  - cancelRate < 5ms', /^e.yaml:3: thresholds.0: .*not a unit/],
    ['thresholds:\n  - cancelRate is low', /^e.yaml:3: thresholds.0: .*not a threshold/],
    ['thresholds:\n  - players.2.cancelRate < 1%', /^e.yaml:3: thresholds.0: .*no player 2/],
    ['game: counter.ts\ndevice: { slowdown: 4 }', /^e.yaml:3: device: .*cost model.*--runner browser/],
    ['network: { rtt: 80ms', /^e.yaml:\d: .*Correct the YAML/],
    ['seed: 1\nseed: 2', /^e.yaml:3: .*unique/],
    ['network: &loop { trace: *loop }', /^e.yaml:2: \*loop stands inside its own anchor/],
  ])('%j', async (text, message) => {
    expect(await refusalOf(`name: test\n${text}\n`)).toMatch(message);
  });

  it('refuses a threshold that matches no cell', async () => {
    const file = (where) =>
      `matrix: { network.rtt: [20ms] }\nthresholds:\n  - { where: ${where}, expect: cancelRate < 1% }`;
    expect(await refusalOf(file('{ network.rtt: 30ms }'))).toMatch(/^e.yaml:3: .*matches no cell.*20ms/);
    expect(await refusalOf(file('{ network.rt: 20ms }'))).toMatch(/matches no cell.*"network.rtt"/);
    expect(await refusalOf(file('{ runner: browser }'))).toMatch(/matches no cell: all have sim/);
  });

  it('lays a mistake on the command line to its option', async () => {
    expect(await refusalOf('{}', { set: ['network.rtt=80'] })).toMatch(
      /^--set network.rtt=80: network.rtt: 80 has no unit/,
    );
    expect(await refusalOf('{}', { set: ['network.rtt'] })).toMatch(/Write PATH=VALUE/);
    expect(await refusalOf('{}', { set: ['__proto__.x=1'] })).toMatch(/not the path of a setting/);
    expect(await refusalOf('{}', { runner: 'sim,firefox' })).toMatch(/^--runner sim,firefox: runner: .*browser/);
  });

  it('names each mistake once, however many cells have it', async () => {
    const message = await refusalOf('matrix:\n  seed: [1, 2, 3]\n  network.rtt: [10, 20ms, 30]');
    expect(message.split('\n')).toEqual([
      expect.stringMatching('10 has no unit'),
      expect.stringMatching('30 has no unit'),
    ]);
  });

  it('refuses a file that is too large', async () => {
    expect(await refusalOf(`#${' '.repeat(2 ** 20)}`)).toMatch(/over 1 MiB/);
  });
});
