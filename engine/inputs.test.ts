import { expect, test } from 'vitest';
import { command, defineGame, SinglePlayer, t } from './index.ts';
import { matchRules, matchSettings } from './internal.ts';
import { STEP, TestMatch } from './match.fixture.ts';
import { heldTally, tally } from './tally.fixture.ts';

const start = (options) => new TestMatch({ game: heldTally, endStep: 600, rtt: 100, ...options }).start();
const keysAt = (match, step) => [...match.canonical(step).keys];

test('only changes travel, and an unchanged input causes no rollback', () => {
  const match = start().run(5);
  const [holder, other] = match.seats;
  for (const keys of [0, 5, 0]) {
    for (let frame = 0; frame < 60; frame++) match.run(STEP).seats[0].issue('input', { keys });
  }
  expect(match.finish().desync).toBeNull();
  expect(match.verdicts.map(({ payload }) => payload[0])).toEqual([5, 0]);
  expect([holder.rewinds.length, other.rewinds.length]).toEqual([0, 2]);
  expect(match.canonical().keySteps).toBe(5 * 60);
});

test('the view shows an own change on the next frame', () => {
  const match = start().run(105);
  const { client } = match.seats[1];
  match.seats[1].issue('input', { keys: 7 });
  client.frame(match.now);
  expect([...client.view.state.keys]).toEqual([0, 7]);
});

test.each(['oldest', 'present'])('a press that its release overtook does not stick, deferred to the %s', (deferTo) => {
  const match = start({ deferTo });
  const press = match.seats[0].issue('input', { keys: 1 });
  const isHeldBack = ({ sequence }) => sequence === press.sequence && match.at < 2000;
  const judge = match.authority.judge.bind(match.authority);
  match.authority.judge = (peer, sent) => isHeldBack(sent) || judge(peer, sent);
  match.run(100).seats[0].issue('input', { keys: 0 });
  expect(match.finish().desync).toBeNull();
  expect(match.verdicts.map(({ sequence, verdict }) => [sequence, verdict])).toEqual([
    [1, 'onTime'],
    [0, 'deferred'],
  ]);
  expect(match.canonical().keySteps).toBe(0);
});

test('the last change arrives although the relay limits the rate', () => {
  const match = start({ commandRate: 10, endStep: 900 });
  for (let keys = 1; keys <= 2100; keys++) match.seats[0].issue('input', { keys });
  expect(match.finish().desync).toBeNull();
  expect(match.eventsOf('refused')).not.toEqual([]);
  expect(keysAt(match, 900)).toEqual([2100, 0]);
});

test('an input that is set before the start goes at the start', () => {
  const match = new TestMatch({ game: heldTally, endStep: 60, rtt: 100 }).run(150);
  expect(match.seats[0].issue('input', { keys: 3 })).toBeUndefined();
  match.start().finish();
  expect(keysAt(match, 1)).toEqual([3, 0]);
});

test('a leave lets go of the input, even of a change that a delay puts beyond it', () => {
  const match = start({ inputDelay: 30, endStep: 200 });
  match.seats[0].issue('input', { keys: 1 });
  match.run(1000).seats[0].issue('input', { keys: 2 });
  match.seats[0].client.session.leave();
  match.finish();
  expect([60, 200].map((step) => keysAt(match, step)[0])).toEqual([1, 0]);
});

test('a player who comes back after silence holds what they held', () => {
  const delays = ({ player, at }) => (player === 1 && at > 1000 && at < 5000 ? [] : [30]);
  const match = start({ silenceLimit: 2000, delays });
  match.seats[1].issue('input', { keys: 4 });
  expect(match.finish().desync).toBeNull();
  expect([120, 270, 600].map((step) => keysAt(match, step)[1])).toEqual([4, 0, 4]);
});

test.each([
  ['sets nothing', undefined, 0],
  ['sets zeros', 0, 0],
  ['sets the same again', 4, 4],
])('after a reload the input is that of a page which %s', (_, keys, expected) => {
  const match = start();
  match.seats[1].issue('input', { keys: 4 });
  match.run(1000).seats[1].reload();
  if (keys !== undefined) match.run(2000).seats[1].issue('input', { keys });
  expect(match.finish().desync).toBeNull();
  expect([50, 600].map((step) => keysAt(match, step)[1])).toEqual([4, expected]);
});

test('a step gets plain inputs of its own, zeros at first, and no command for a change', () => {
  const seen = [];
  const game = defineGame({
    name: 'stick',
    options: {},
    commands: { jump: command({}) },
    input: { aim: t.vec2, gear: t.enum('low', 'high'), fires: t.bool },
    state: () => t.struct({ x: t.i32 }),
    setup() {},
    step(_state, commands, { inputs }) {
      seen.push({ inputs: structuredClone(inputs), commands: commands.map((each) => [each.type, each.sequence]) });
      inputs[1].aim.x = 99;
    },
  });
  const match = new SinglePlayer(game, { players: 2 });
  const resting = { aim: { x: 0, y: 0 }, gear: 'low', fires: false };
  const held = { aim: { x: 0.5, y: -1 }, gear: 'high', fires: true };
  match.frame(STEP + 1);
  for (const input of [resting, held, held]) match.issue('input', input, 1);
  match.issue('jump', {});
  match.frame(3 * STEP + 1);
  expect(seen.map(({ inputs }) => inputs)).toEqual([
    [resting, resting],
    [resting, held],
    [resting, held],
  ]);
  expect(seen[1].commands).toEqual([['jump', 1]]);
  expect(JSON.stringify(match.state)).toBe('{"x":0}');
});

test('a game without held input may have a command named input', () => {
  const game = defineGame({ ...tally, commands: { input: command({}) } });
  const match = start({ game, endStep: 60 });
  for (let press = 0; press < 2; press++) match.seats[0].issue('input');
  match.finish();
  expect(match.verdicts).toHaveLength(2);
  expect(() => defineGame({ ...game, input: { keys: t.u8 } })).toThrow('rename the command');
});

test('held input needs a struct for a state', () => {
  const game = defineGame({ ...heldTally, state: () => t.list(t.u8, 4) });
  expect(() => matchRules(game, matchSettings())).toThrow('must declare its state as t.struct');
});
