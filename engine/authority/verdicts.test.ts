import { describe, expect, test } from 'vitest';
import { createRandom, decodeClientPacket, encodeClientUpdate, encodeSentCommand, MAX_STEP } from '../internal.ts';
import { playUntil, STEP, TestMatch } from '../match.fixture.ts';

const SHOOT = 2;
const hasCommands = ({ side, bytes }) => side === 'up' && decodeClientPacket(bytes).commands?.length > 0;

function packetOf(...commands) {
  const payload = new Uint8Array(0);
  return encodeClientUpdate({
    logCount: 0,
    ackMask: new Uint8Array(0),
    hashes: [],
    commands: commands.map((command) => encodeSentCommand({ type: SHOOT, payload, ...command })),
  });
}

describe('the deadline of a step is its end plus the timeout', () => {
  // Issued in the middle of step 30, whose deadline is then half a step and 200 ms away.
  const deadline = STEP / 2 + 200;
  test.each([
    ['a step before it', 'shoot', deadline - STEP, 'onTime', 30],
    ['just before it', 'shoot', deadline - 0.01, 'onTime', 30],
    ['just after it', 'shoot', deadline + 0.01, 'cancelled', 30],
    ['a step after it', 'shoot', deadline + STEP + 0.01, 'cancelled', 30],
    ['just after it', 'ability', deadline + 0.01, 'deferred', 31],
    ['a step after it', 'ability', deadline + STEP + 0.01, 'deferred', 32],
    ['over a round trip of 0', 'shoot', 0, 'onTime', 30],
  ])('arriving %s, %s gets exactly one verdict', (_when, name, delay, verdict, step) => {
    const match = new TestMatch({ endStep: 120, delays: (packet) => [hasCommands(packet) ? delay : 0] }).start();
    match.runTo(30.5 * STEP).seats[0].issue(name);
    expect(match.finish().desync).toBeNull();
    expect(match.verdicts).toMatchObject([{ verdict, step }]);
    expect(match.seats[0].eventsOf('verdict')).toMatchObject([{ verdict, step }]);
  });

  test('copies on both sides of it get the first one’s verdict', () => {
    const delays = (packet) => (hasCommands(packet) ? [deadline - 1, deadline, deadline + 1, 2000] : [0]);
    const match = new TestMatch({ endStep: 240, delays }).start();
    match.runTo(30.5 * STEP).seats[0].issue('shoot');
    match.finish();
    expect(match.verdicts).toMatchObject([{ verdict: 'onTime' }]);
  });

  test('deferTo: present puts a late command in the relay’s present', () => {
    const delays = (packet) => [hasCommands(packet) ? 20 * STEP : 0];
    const match = new TestMatch({ endStep: 120, deferTo: 'present', delays }).start();
    match.runTo(30.5 * STEP).seats[0].issue('ability');
    expect(match.finish().desync).toBeNull();
    expect(match.verdicts).toMatchObject([{ verdict: 'deferred', step: 50 }]);
  });
});

test('an empty command that arrives 10 times runs once', () => {
  const match = new TestMatch({ endStep: 60, delays: () => Array.from({ length: 10 }, (_, copy) => 5 + 7 * copy) });
  match.start().seats[0].issue('shoot');
  expect(match.finish().desync).toBeNull();
  expect(match.canonical().shots).toBe(1);
});

test('two equal presses in one step run twice', () => {
  const match = new TestMatch({ endStep: 60, rtt: 50 }).start();
  const [first, second] = [match.seats[0].issue('shoot'), match.seats[0].issue('shoot')];
  expect(first.step).toBe(second.step);
  expect(match.finish().desync).toBeNull();
  expect(match.canonical().shots).toBe(2);
});

test.each(['oldest', 'present'])('an older move never overwrites a newer one under deferTo: %s', (deferTo) => {
  const random = createRandom(7);
  const match = new TestMatch({ endStep: 1200, deferTo, delays: () => [190 + random.between(-35, 35)] }).start();
  for (let to = 1; match.at < 19_000; to++) match.run(20).seats[0].issue('move', { to });
  expect(match.finish().desync).toBeNull();
  const count = (verdict) => match.verdicts.filter((entry) => entry.verdict === verdict).length;
  expect(Math.min(count('onTime'), count('deferred'), match.seats[0].eventsOf('dropped').length)).toBeGreaterThan(20);
  expect(match.canonical().players.at(0)).toMatchObject({ movedBack: 0, at: expect.toSatisfy((at) => at > 900) });
});

test('a lost state update is dropped, and a lost reliable command is resent', () => {
  let isLosing = true;
  const match = new TestMatch({ endStep: 120, delays: (packet) => (isLosing && hasCommands(packet) ? [] : [10]) });
  const [author] = match.start().seats;
  author.issue('move', { to: 5 });
  author.issue('ability');
  isLosing = false;
  expect(match.finish().desync).toBeNull();
  expect(author.eventsOf('dropped')).toMatchObject([{ command: { sequence: 0 } }]);
  expect(match.canonical().players.at(0)).toMatchObject({ at: 0, abilities: 1 });
});

describe('bad packets are refused, and the other players go on', () => {
  const minusOne = Uint8Array.of(...packetOf(), 0, 0xff, 0xff, 0xff, 0xff, 0x0f, SHOOT, 0);
  test.each([
    ['a step of −1', minusOne, 'malformed'],
    ['a step of 2³¹', packetOf({ sequence: 9000, step: 2 ** 31 }), 'malformed'],
    ['a step far ahead', packetOf({ sequence: 9000, step: MAX_STEP }), 'futureStep'],
    ['a truncated packet', packetOf({ sequence: 9000, step: 60 }).slice(0, -1), 'malformed'],
    ['an empty packet', new Uint8Array(0), 'malformed'],
    ['an oversized packet', Uint8Array.of(...packetOf(), ...new Uint8Array(5000)), 'malformed'],
    ['an oversized command', packetOf({ sequence: 9000, step: 60, payload: new Uint8Array(201) }), 'malformed'],
    ['a forged leave', packetOf({ sequence: 9000, step: 60, type: 1 }), 'unknownCommand'],
    ['an undeclared command', packetOf({ sequence: 9000, step: 60, type: 99 }), 'unknownCommand'],
  ])('%s', (_name, bytes, reason) => {
    const match = new TestMatch({ endStep: 120, rtt: 40 }).start();
    playUntil(match, 1000, { seats: [match.seats[1]] });
    match.authority.handlePacket(0, bytes, match.now);
    expect(match.finish().desync).toBeNull();
    expect(match.eventsOf('refused')).toMatchObject([{ player: 0, reason }]);
    expect(match.verdicts.map(({ player, verdict }) => [player, verdict])).toEqual(
      match.seats[1].issued.map(() => [1, 'onTime']),
    );
  });

  test('arguments that do not decode are skipped by every client alike', () => {
    const match = new TestMatch({ endStep: 120, rtt: 40, simulates: true }).start();
    match.authority.handlePacket(0, packetOf({ sequence: 9000, step: 5, payload: Uint8Array.of(1, 2) }), match.now);
    expect(match.finish().desync).toBeNull();
    expect(match.canonical().shots).toBe(0);
  });

  test('a flood is cut at the burst and the rate', () => {
    const match = new TestMatch({ endStep: 120, rtt: 40 }).start();
    for (let sequence = 0; sequence < 5000; sequence++) {
      match.authority.handlePacket(0, packetOf({ sequence, step: 5 }), match.now);
    }
    expect(match.finish().desync).toBeNull();
    expect(match.verdicts).toHaveLength(2048);
    expect(match.eventsOf('refused')).toHaveLength(5000 - 2048);
  });
});
