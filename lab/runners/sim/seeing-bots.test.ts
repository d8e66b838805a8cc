import { describe, expect, test } from 'vitest';
import { command, defineGame, t } from '../../../engine/index.ts';
import { measureMatch } from '../../measure/index.ts';
import { metricsOf } from '../../measure/tally.ts';
import { play } from './match.fixture.ts';
import duel from './parry.fixture.ts';

const figuresOf = ({ plan, record, game }, module) =>
  measureMatch(plan, record, game, 'sim', module.outcomes).players.map(({ tally }) => metricsOf(tally));

describe.each([60, 0])('at %d frames a second, of ten attacks that can be parried for 300 ms', (frameRate) => {
  test.each([
    [10, 160, 0],
    [0, 420, 0],
    [0, 160, 200],
    [10, 260, 0],
    [0, 320, 0],
    [10, 160, 100],
  ])('a bot parries %d at a round trip of %d ms and a reaction of %d ms', (parried, rtt, reaction) => {
    const players = [
      { script: [{ command: 'attack', at: 0, every: 1000, spread: 100, args: {} }] },
      { script: { name: 'defender', reaction }, device: { frameRate } },
    ];
    const [attacker, defender] = figuresOf(play({ module: duel, network: { rtt: `${rtt}ms` }, players }), duel);
    expect([attacker['game.attacks.mean'], defender['game.parried.mean']]).toEqual([10, parried]);
    expect(defender['commands.issued']).toBe(10);
  });
});

const keys = defineGame({
  name: 'keys',
  options: { level: 3 },
  commands: { mark: command({ value: t.u8 }) },
  input: { keys: t.u8 },
  state: () => t.struct({ total: t.i32 }),
  setup() {},
  step(state, commands, { inputs }) {
    for (const { type, args } of commands) if (type === 'mark') state.total += args.value;
    state.total += inputs[0].keys;
  },
});

function playBot(bot, { reaction = 0, ...options } = {}) {
  const module = { game: keys, bots: { bot } };
  return play({ module, seconds: 2, players: [{ script: { name: 'bot', reaction } }, { script: [] }], ...options });
}

const issuedBy = ({ record }) => record.players[0].events.filter(({ kind }) => kind === 'issued');

test.each([
  [{ frameRate: 30 }, 1000 / 30],
  [{ frameRate: 0, clockOffset: 5000 }, 1000 / 20],
])('on a device with %j a bot is made once, and looks every %d ms of the match', (device, period) => {
  const [contexts, times] = [[], []];
  const bot = (context) => {
    contexts.push(context);
    return (_scene, _issue, now) => times.push(now);
  };
  playBot(bot, { device, engine: { stepRate: 20 } });
  expect(contexts).toMatchObject([{ player: 0, players: 2, options: { level: 3 }, stepRate: 20, reaction: 0 }]);
  expect(times[0]).toBeLessThan(period);
  expect(Math.abs(times.length - 3000 / period)).toBeLessThanOrEqual(1);
});

test('a frozen player sees nothing', () => {
  const times = [];
  playBot(() => (_scene, _issue, now) => times.push(now), { freezes: [{ from: 1000, to: 2000 }] });
  expect(new Set(times.map((now) => Math.floor(now / 1000)))).toEqual(new Set([0, 2]));
});

test('the seed decides what a bot draws, and so the match', () => {
  const bot =
    ({ random }) =>
    (_scene, issue) =>
      issue('input', { keys: random.int(4) });
  const hashOf = (seed) => playBot(bot, { seed, network: 'wifi' }).record.players[1].record.hashes.at(-1);
  expect(hashOf(1)).toEqual(hashOf(1));
  expect(hashOf(2)).not.toEqual(hashOf(1));
});

test('an input that a bot sets on every frame is sent when it changes, a reaction later', () => {
  const played = playBot(() => (_scene, issue, now) => issue('input', { keys: now < 1000 ? 0 : 1 }), { reaction: 180 });
  expect(issuedBy(played)).toMatchObject([{ command: 'input', at: expect.closeTo(1188, -1.3) }]);
});

test('a command that waits for the reaction keeps the arguments that it was given', () => {
  const args = { value: 7 };
  const bot = () => (_scene, issue) => {
    if (args.value === 7) issue('mark', args);
    args.value = 0;
  };
  const { relay } = playBot(bot, { reaction: 100 }).record;
  expect(relay.filter(({ entry }) => entry?.payload[0] === 7)).toHaveLength(1);
});

test.each([
  ['issues a command that the game lacks', () => (_scene, issue) => issue('jump', {}), 'no command "jump"'],
  ['gives wrong arguments', () => (_scene, issue) => issue('mark', { value: 300 }), '300'],
  ['returns no function', () => {}, 'must return the function'],
  ['is async', () => async () => {}, 'cannot be async'],
  [
    'issues without end',
    () => (_scene, issue) => {
      for (;;) issue('mark', { value: 1 });
    },
    'more than 1000 commands',
  ],
])('a bot that %s fails the match', (_, bot, cause) => {
  const { failure } = playBot(bot).record;
  expect(failure).toMatch(/the bot "bot" failed for player 0 at \d+ ms with seed 1/);
  expect(failure).toContain(cause);
});
