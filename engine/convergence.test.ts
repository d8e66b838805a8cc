import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Link, resolveNetwork } from '../netem/index.ts';
import { createRandom, matchRules } from './internal.ts';
import { TestMatch } from './match.fixture.ts';
import { menagerie } from './menagerie.fixture.ts';
import { heldTally } from './tally.fixture.ts';

// For a longer search, set ZEROLAG_RANDOM_MATCHES and _SEED. ZEROLAG_RANDOM_PATH plays a failure's `path` again.
const MATCHES = Number(process.env.ZEROLAG_RANDOM_MATCHES ?? 120);
const SEED = Number(process.env.ZEROLAG_RANDOM_SEED ?? 1);
const LENGTH = 4000;

const percent = (max) => fc.integer({ min: 0, max });
const time = fc.integer({ min: 0, max: LENGTH - 1 });
const player = fc.record({
  delay: fc.integer({ min: 1, max: 400 }),
  jitter: percent(100),
  loss: percent(40),
  duplicate: percent(20),
  reorder: percent(30),
  clock: fc.record({
    offset: fc.integer({ min: -1e7, max: 1e7 }),
    drift: fc.integer({ min: -100, max: 100 }).map((share) => share / 10_000),
  }),
  faults: fc.array(
    fc.record({ kind: fc.constantFrom('outage', 'freeze', 'reconnect', 'reload'), at: time, length: time }),
    { maxLength: 3 },
  ),
});
/** Somebody who is admitted at some time. A player takes a free seat, if there is one. */
const visitor = fc.record({ kind: fc.constantFrom('player', 'player', 'spectator'), at: time, link: player });
const openness = fc.record({
  emptySeats: fc.uniqueArray(fc.integer({ min: 1, max: 7 }), { maxLength: 3 }),
  spectatorDelay: fc.constantFrom(0, 0, 700),
  visitors: fc.array(visitor, { maxLength: 4, size: 'max' }),
  // The first player stays, and is honest.
  leaves: fc.array(fc.record({ who: fc.integer({ min: 1, max: 11 }), at: time }), { maxLength: 3 }),
  donors: fc.array(fc.constantFrom('honest', 'lies', 'vanishes'), { minLength: 12, maxLength: 12 }),
  upkeep: fc.constantFrom(undefined, { entries: 16, period: 100 }),
});
const CLOSED = { emptySeats: [], visitors: [], leaves: [], donors: [] };
const scenario = fc.record({
  open: fc.oneof(fc.constant(CLOSED), { weight: 2, arbitrary: openness }),
  seed: fc.nat(),
  players: fc.array(player, { minLength: 2, maxLength: 8, size: 'max' }),
  simulates: fc.boolean(),
  // Flat; with plain and custom state; and with so much of it that snapshots lie 6 steps apart.
  makeGame: fc.oneof(
    { weight: 3, arbitrary: fc.constant(() => heldTally) },
    fc.constant(menagerie),
    fc.constant(() => menagerie({ padding: 24_000 })),
  ),
  settings: fc.record({
    timeout: fc.integer({ min: 0, max: 400 }),
    inputDelay: fc.integer({ min: 0, max: 4 }),
    deferTo: fc.constantFrom('oldest', 'present'),
    historySteps: fc.constantFrom(512, 512, 8),
  }),
});

function linkOf({ delay, jitter, loss, duplicate, reorder }, seed) {
  const netem = `delay ${delay}ms ${(delay * jitter) / 100}ms loss ${loss}% duplicate ${duplicate}% reorder ${reorder}%`;
  const base = resolveNetwork({ netem }, { baseDir: '.' }).spec;
  const link = new Link({ base, changes: [], seed, traceShift: 0, measureFrom: 0, measureTo: LENGTH }, 'datagram');
  link.impair();
  return link;
}

/** What a donor sends in place of its state. One that vanishes stops as its state is ready. */
function misbehave(seat, how) {
  if (how === 'lies') seat.donates = (state) => state.map((byte, at) => (at % 50 === 9 ? byte ^ 0x55 : byte));
  if (how === 'vanishes')
    seat.donates = (state) => Object.assign(seat, { frozenUntil: seat.match.now + 2500 }) && state;
}

/** The link stays as bad as it is to the very end: there is no drain here. */
function play({ seed, players, simulates, makeGame, settings, open }) {
  const links = new Map();
  const delays = ({ player, side, at, now, bytes }) => {
    const { link, faults } = links.get(player);
    const isOut = faults.some((fault) => fault.kind === 'outage' && at >= fault.at && at < fault.at + fault.length);
    return isOut ? [] : link[side].send(now, bytes.length).map((arrival) => arrival - now);
  };
  const match = new TestMatch({
    ...settings,
    game: makeGame(),
    games: players.map(() => makeGame()),
    players: players.length,
    seed,
    endStep: 240,
    simulates,
    delays,
    openness: {
      emptySeats: open.emptySeats.filter((seat) => seat < players.length),
      spectatorDelay: open.spectatorDelay,
    },
    upkeep: open.upkeep,
  });
  const agenda = [];
  const equip = (seat, own) => {
    const index = links.size;
    links.set(seat.address, { link: linkOf(own, seed + index), faults: own.faults });
    Object.assign(seat, { clock: own.clock, isVisitor: match.origin !== undefined });
    // A relay that forgets its log is proof against one liar.
    const isExcused = open.upkeep && open.donors[index] === 'lies' && open.donors.indexOf('lies', 1) < index;
    if (index > 0 && !isExcused) misbehave(seat, open.donors[index]);
    for (const { kind, at, length } of own.faults) {
      if (kind === 'freeze') agenda.push({ at, act: () => Object.assign(seat, { frozenUntil: match.now + length }) });
      else if (kind !== 'outage') agenda.push({ at, act: () => seat.hasLeft || seat[kind]() });
    }
  };
  const admit = ({ kind, link }) => {
    const hasRoom = match.authority.peers.slice(0, players.length).some(({ standing }) => /vacant|quit/.test(standing));
    if (kind === 'spectator') equip(match.admitSpectator({ game: makeGame() }), link);
    else if (hasRoom) equip(match.admit({ game: makeGame() }), link);
  };
  const leave = (seat) => {
    if (seat?.client.session.phase === 'playing') Object.assign(seat, { hasLeft: true }).client.session.leave();
  };
  for (const seat of match.seats) equip(seat, players[seat.player]);
  for (const visitor of open.visitors) agenda.push({ at: visitor.at, act: () => admit(visitor) });
  for (const { who, at } of open.leaves)
    agenda.push({ at, act: () => leave(match.seats[1 + (who % match.seats.length)]) });
  match.start();

  const random = createRandom(seed);
  for (let moves = 0; match.at < LENGTH; match.run(random.between(0, 40))) {
    agenda.sort((a, b) => a.at - b.at);
    while (agenda[0]?.at <= match.at) agenda.shift().act();
    const seat = match.seats[random.int(match.seats.length)];
    const name = ['move', 'move', 'shoot', 'ability', 'input'][random.int(5)];
    const args = { move: { to: ++moves }, input: { keys: random.int(4) } }[name];
    if (match.now >= seat.frozenUntil) seat.issue(name, args);
  }
  return match;
}

function expectBalancedLedger(match, seat) {
  const outcomes = [...seat.eventsOf('verdict'), ...seat.eventsOf('dropped')].map(({ command }) => command);
  expect(seat.client.session.unresolved).toEqual([]);
  expect(outcomes.length + seat.abandoned.length).toBe(seat.issued.length);
  expect(new Set([...outcomes, ...seat.abandoned])).toEqual(new Set(seat.issued));

  const own = match.verdicts.filter((entry) => entry.player === seat.player);
  const logged = new Map(own.map((entry) => [entry.sequence, entry]));
  expect(logged.size).toBe(own.length);
  const told = seat.eventsOf('verdict').map(({ command, verdict, step }) => [command.sequence, verdict, step]);
  expect(told).toEqual(told.map(([sequence]) => [sequence, logged.get(sequence).verdict, logged.get(sequence).step]));
  // The seat's next player numbers on from what the relay has had, so it may take a dropped command's number.
  const successors = match.seats.filter(({ player, address }) => player === seat.player && address > seat.address);
  for (const { sequence } of successors.flatMap(({ issued }) => issued)) logged.delete(sequence);
  expect(seat.eventsOf('dropped').filter(({ command }) => logged.has(command.sequence))).toEqual([]);
}

/** Once every change has run, a seat's one player holds the last that the log has. */
function expectLastInputHeld(match, seat) {
  const { type } = matchRules(heldTally, match.settings).input;
  const changes = match.verdicts.filter((entry) => entry.player === seat.player && entry.type === type);
  const last = changes.toSorted((a, b) => a.sequence - b.sequence).at(-1);
  const presence = match.log.findLast(({ type, player, step }) => type < 2 && player === seat.player && step < 240);
  if (last?.step >= 240 || presence?.sequence !== 0) return;
  expect(match.canonical().keys.at(seat.player)).toBe(last?.payload[0] ?? 0);
}

test('random matches converge, with balanced ledgers, moves in order and no key stuck', {
  timeout: 60_000 + MATCHES * 1000,
}, () => {
  const restored = { state: 0, log: 0 };
  fc.assert(
    fc.property(scenario, (chosen) => {
      const match = play(chosen);
      const { desync, finalHash } = match.finish();
      expect(desync).toBeNull();
      expect(match.eventsOf('desync')).toEqual([]);
      for (const seat of match.seats) {
        const [{ rejection }] = seat.eventsOf('closed').slice(-1);
        // Only a visitor may miss the end: the players have left before it was in.
        if (rejection !== null)
          expect([rejection, seat.isVisitor]).toEqual([expect.stringContaining('match is over'), true]);
        else if (!seat.hasLeft) expect(seat.hashes.at(-1)).toMatchObject({ step: 240, hash: finalHash });
        for (const { step } of seat.eventsOf('restored')) restored[step > 0 ? 'state' : 'log']++;
        if (seat.player === undefined) expect(seat.rewinds).toEqual([]);
        if (seat.player === undefined) continue;
        expectBalancedLedger(match, seat);
        expectLastInputHeld(match, seat);
      }
      expect([...match.canonical().tally.players].filter(({ movedBack }) => movedBack > 0)).toEqual([]);
    }),
    { seed: SEED, path: process.env.ZEROLAG_RANDOM_PATH, numRuns: MATCHES, endOnFailure: true },
  );
  expect(Math.min(restored.state, restored.log)).toBeGreaterThanOrEqual(Math.floor(MATCHES / 4));
});
