import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import {
  DecodeError,
  decodeClientPacket,
  decodeRelayPacket,
  decodeReplay,
  encodeClientUpdate,
  encodeReplay,
  SeenRun,
} from '../internal.ts';
import { playUntil, STEP, TestMatch } from '../match.fixture.ts';
import { tally } from '../tally.fixture.ts';

const packets = { up: [], down: [] };
let replay;

beforeAll(() => {
  const delays = ({ side, bytes }) => (packets[side].push(bytes) % 5 === 0 ? [] : [120]);
  const match = new TestMatch({ endStep: 120, delays }).start();
  playUntil(match, 1900);
  match.finish();
  const sightings = match.log.map(({ index, verdict, ...command }) => ({ at: index * 12.5, change: 'add', command }));
  const players = match.seats.map(({ hashes }) => ({
    sightings,
    hashes: hashes.map(({ step, hash }) => ({ step, hash })),
  }));
  replay = { ...match.replay, players };
});

const damage = fc.record({
  pick: fc.nat(),
  edits: fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 255 })), { maxLength: 4 }),
  cut: fc.option(fc.nat()),
  tail: fc.uint8Array({ maxLength: 4 }),
});

function damaged(samples, { pick, edits, cut, tail }) {
  const bytes = samples[pick % samples.length].slice();
  for (const [at, flip] of edits) bytes[at % bytes.length] ^= flip;
  return Uint8Array.of(...bytes.subarray(0, cut === null ? undefined : cut % bytes.length), ...tail);
}

function outcomeOf(decode, bytes) {
  try {
    return decode(bytes).kind ?? 'replay';
  } catch (error) {
    if (error instanceof DecodeError) return 'refused';
    throw error;
  }
}

test.each([
  ['up', decodeClientPacket, ['hello', 'refused', 'update']],
  ['down', decodeRelayPacket, ['refused', 'update', 'welcome']],
])('a damaged packet going %s decodes or is refused, and nothing else is thrown', (side, decode, expected) => {
  const outcomes = new Set();
  fc.assert(
    fc.property(damage, (chosen) => void outcomes.add(outcomeOf(decode, damaged(packets[side], chosen)))),
    { seed: 1, numRuns: 5000 },
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(expected));
});

test('damaged packets from one player never stop the others from converging', () => {
  fc.assert(
    fc.property(fc.array(damage, { minLength: 50, maxLength: 50 }), (chosen) => {
      const match = new TestMatch({ players: 3, endStep: 120, rtt: 40, silenceLimit: 3000 }).start();
      const [first, second, vandal] = match.seats;
      vandal.frozenUntil = Number.POSITIVE_INFINITY;
      for (const one of chosen) {
        match.authority.handlePacket(2, damaged(packets.up, one), match.now);
        playUntil(match, match.at + 31, { period: 30 });
      }
      match.run(2000);
      expect(first.hashes.at(-1).step).toBe(120);
      expect(first.hashes).toEqual(second.hashes);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('damaged wishes, receipts and pieces from a player and a spectator never stop a newcomer from converging', () => {
  // The state fits one packet, so no client sends a receipt by itself.
  const handover = { wish: { fromStep: 0, fromSequence: 0, refused: 1 }, receipt: { id: 2, count: 1, mask: [6] } };
  const samples = [encodeClientUpdate({ logCount: 0, ackMask: [], hashes: [], commands: [], handover })];
  const open = (delays) =>
    new TestMatch({ players: 3, endStep: 1320, hashEvery: 60, openness: { emptySeats: [2] }, delays })
      .start()
      .runTo(18_000);
  const model = open(({ side, bytes }) => {
    if (side === 'up' && decodeClientPacket(bytes).handover) samples.push(bytes);
    return [20];
  });
  model.admit();
  model.run(2000);
  expect(new Set(samples.flatMap((bytes) => Object.keys(decodeClientPacket(bytes).handover)))).toEqual(
    new Set(['wish', 'receipt', 'pieces']),
  );
  fc.assert(
    fc.property(fc.array(damage, { minLength: 100, maxLength: 100 }), (chosen) => {
      const match = open(() => [20]);
      const vandals = [match.seats[1], match.admitSpectator()];
      const [first, late] = [match.seats[0], match.run(100).admit()];
      for (const vandal of vandals) vandal.frozenUntil = Number.POSITIVE_INFINITY;
      for (const one of chosen) {
        for (const { address } of vandals)
          match.authority.handlePacket(address, damaged(samples, one), match.run(10).now);
      }
      match.run(3000);
      expect(late.hashes.at(-1)).toEqual({ ...first.hashes.at(-1), step: 1320 });
    }),
    { seed: 1, numRuns: 5 },
  );
});

test('a replay comes back from its file as it was', () => {
  expect(decodeReplay(encodeReplay(replay))).toEqual(replay);
});

test('any damage to a replay is refused', () => {
  const file = encodeReplay(replay);
  fc.assert(
    fc.property(damage, (chosen) => {
      const bytes = damaged([file], chosen);
      fc.pre(!Buffer.from(bytes).equals(file));
      expect(outcomeOf(decodeReplay, bytes)).toBe('refused');
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a replay of a later format says so', () => {
  expect(() => decodeReplay(encodeReplay(replay).with(4, 2))).toThrow('format 2');
});

test('what a client saw lacks a command until it arrives, and holds a cancelled one until the timeout', () => {
  const shot = (player, step) => ({ player, sequence: 0, step, type: 2, payload: new Uint8Array(0) });
  const seen = new SeenRun(tally, replay.settings, [
    { at: 10 * STEP, change: 'add', command: shot(0, 10) },
    { at: 20 * STEP, change: 'add', command: shot(1, 12) },
    { at: 30 * STEP, change: 'remove', command: shot(0, 10) },
  ]);
  const shots = [5.5, 15.5, 25.5, 35.5].map((step) => {
    seen.advanceTo(step * STEP);
    return seen.state.shots;
  });
  expect(shots).toEqual([0, 1, 2, 1]);
});
