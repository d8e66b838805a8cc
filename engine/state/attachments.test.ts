import { expect, test } from 'vitest';
import {
  defineGame,
  LiveModel,
  matchSettings,
  outputAsMessages,
  Simulator,
  SinglePlayer,
  t,
  View,
} from '../internal.ts';
import { playUntil, TestMatch } from '../match.fixture.ts';
import { menagerie } from '../menagerie.fixture.ts';

const shot = (step) => ({ player: 1, sequence: step, step, type: 2, payload: new Uint8Array(0) });

test('a view on another thread gets instances of its own classes, though only a rolled-back step made one', () => {
  const [inWorker, onPage] = [menagerie({ listsCub: false }), menagerie({ listsCub: false })];
  // As two minified bundles might have them.
  Object.defineProperty(onPage.Cub, 'name', { value: 'Keeper' });
  Object.defineProperty(onPage.Keeper, 'name', { value: 'Cub' });
  const settings = matchSettings();
  const view = new View(onPage, settings);
  const post = (message) => message.kind === 'wave' && view.handleWave(structuredClone(message));
  const simulator = new Simulator(inWorker, settings, outputAsMessages(post));
  const run = (...inputs) => {
    for (const input of inputs) simulator.receive(input);
    while (simulator.advance() !== 'idle');
  };
  run({ kind: 'present', step: 10 });
  run({ kind: 'add', command: shot(4) });
  run({ kind: 'remove', command: shot(4) }, { kind: 'add', command: shot(8) });
  view.frame(0);
  const { keepers, cubs } = view.state.zoo;
  expect(keepers[0]).toBeInstanceOf(onPage.Keeper);
  expect(cubs.get('1:8')).toBeInstanceOf(onPage.Cub);
  expect(cubs.get('1:8').keeper).toBe(keepers[1]);
});

test('each custom value that is dropped is freed once, and a view that reads none loads none', () => {
  const game = menagerie({ padding: 40_000 });
  const match = new TestMatch({ game, rtt: 100, endStep: 200 }).start();
  for (let until = 100; until <= 3000; until += 100) {
    playUntil(match, until);
    for (const { client, now } of match.seats) client.frame(now);
    // One in each simulator.
    expect(game.live.size).toBe(2);
  }
  expect(match.finish().desync).toBeNull();
  expect(game.live.size).toBe(0);
});

test.each([
  ['plain', ({ zoo }) => zoo.keepers[0].fed++, { path: 'zoo.keepers[0].fed' }],
  ['custom', ({ ledger }) => ledger.sums[5]++, { path: 'ledger', actual: '64 bytes with 1 at offset 20' }],
])('a desync in %s state names the field', (_, spoil, difference) => {
  const faulty = menagerie({ extra: (state, { step }) => step === 32 && spoil(state) });
  const match = new TestMatch({ game: menagerie(), games: [undefined, faulty], rtt: 60, endStep: 120 }).start();
  expect(match.finish().desync).toMatchObject({ player: 1, step: 33, differences: [difference] });
});

test('what a single player’s view does to plain state stays in the view', () => {
  const match = new SinglePlayer({ ...menagerie(), smooth: ({ zoo }) => zoo.keepers[0].feed(3) });
  expect([match.frame(100).state.zoo.keepers[0].fed, match.state.zoo.keepers[0].fed]).toEqual([1.1, 0.1]);
});

test('a `save` that gives no bytes is named', () => {
  const state = () => t.struct({ world: t.custom({ save: JSON.stringify, load: JSON.parse }) });
  const game = { options: {}, commands: {}, state, setup: (made) => Object.assign(made, { world: {} }) };
  expect(() => new LiveModel(game, matchSettings()).hash()).toThrow('the `save` of world must return a Uint8Array');
});

test('`init` runs once, however many wait for it', async () => {
  let calls = 0;
  const game = defineGame({ ...menagerie(), init: async () => calls++ });
  await Promise.all([game.init(), game.init()]);
  expect(calls).toBe(1);
});
