import { join } from 'node:path';
import { expect, it } from 'vitest';
import { InputError } from '../../exit.ts';
import { packagePath } from '../../package-root.ts';
import { COUNTER_GAME, folderWith } from '../../plan/experiment/experiment.fixture.ts';
import { readLoad } from './read-load.ts';

const read = (text, flags = {}) =>
  readLoad(join(folderWith({ 'l.yaml': text, 'counter.ts': COUNTER_GAME }), 'l.yaml'), flags);
const RELAY = 'relay: { control: "127.0.0.1:1", players: "[::1]:2" }';

it('needs no file: k6 ramps up on a forwarding relay, and then on a simulating one', async () => {
  const { generator, passes } = await readLoad(undefined, {});
  expect(generator).toBe('k6');
  expect(passes.map(({ plan, params }) => [plan.game, params.at(-1)])).toEqual([
    [null, { 'relay.simulate': 'never', matches: 20 }],
    ['arena', { 'relay.simulate': 'always', matches: 20 }],
  ]);
});

it('reads the example, under the flags', async () => {
  const { passes, thresholds } = await readLoad(packagePath('examples/load.yaml'), { matches: 8 });
  expect(passes[0].params.map(({ matches }) => matches)).toEqual([2, 4, 6, 8]);
  expect(thresholds).toHaveLength(3);
});

it("sends what the bot of a user's game would", async () => {
  const { passes } = await read('game: counter.ts\nsimulate: 10%');
  expect(passes).toMatchObject([{ plan: { game: 'counter', simulate: 0.1, commands: [{ type: 2, gaps: [100] }] } }]);
});

it('sends what a seeing bot issued in a recorded match, at its own times', async () => {
  const bot = `seer: () => { let sent = 0; return (_, issue, now) => now > [1000, 1200, 5000][sent] && issue('add', { amount: ++sent }); }`;
  const files = {
    'l.yaml': 'game: game.ts',
    'game.ts': COUNTER_GAME.replace('adder:', `${bot}, adder:`),
  };
  const { passes } = await readLoad(join(folderWith(files), 'l.yaml'), {});
  const gaps = [200, 3800, 31_000 - 4000].map((gap) => expect.closeTo(gap, -1.6));
  expect(passes[0].plan.commands).toEqual([{ type: 2, gaps, payloads: [[1], [2], [3]] }]);
});

it('takes Node for datagrams, and only forwards on a given relay', async () => {
  expect(await read(`transport: udp\n${RELAY}`)).toMatchObject({
    generator: 'node',
    relay: { players: { host: '::1', port: 2 } },
    passes: [{ plan: { simulate: 'never' } }],
  });
});

it.each([
  ['matchs: 3', /l\.yaml:1.*matchs.*matches/],
  ['matches: 10001', /matches: .*10,?000/],
  ['\nduration: 20', /l\.yaml:2.*duration: .*unit/],
  ['duration: 25h', /from 1s to 24h/],
  ['simulate: sometimes', /never, always, or a share/],
  ['transport: udp\ngenerator: k6', /k6 sends no datagrams/],
  ['script: idle', /no load/],
  ['players: 9', /players/],
  ['browser: true', /stages of 7s or more/],
  [`browser: true\nduration: 1min\ntransport: udp\n${RELAY}`, /plain WebSocket only/],
  ['relay: { control: relay, players: "relay:7700" }', /relay\.control: .*HOST:PORT/],
  ['thresholds: [cancelRate < 1%]', /Only a browser's match measures this/],
  ['thresholds: [{ where: { matches: 7 }, expect: relay.cpu < 50% }]', /matches no stage/],
])('refuses %j with its cause', async (text, message) => {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it('blames the command line for a bad flag', async () => {
  await expect(read('matches: 3', { matches: 0 })).rejects.toThrow(/^command line: matches/);
});
