import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Link, resolveNetwork } from '../netem/index.ts';
import { createRandom, matchRules } from './internal.ts';
import { TestMatch } from './match.fixture.ts';
import { menagerie } from './menagerie.fixture.ts';
import { heldTally } from './tally.fixture.ts';

const MATCHES = Number(process.env.ZEROLAG_RANDOM_MATCHES ?? 120);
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
const scenario = fc.record({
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

/** The link stays as bad as it is to the very end: there is no drain here. */
function play({ seed, players, simulates, makeGame, settings }) {
  const links = players.map((own, index) => linkOf(own, seed + index));
  const isOut = (index, at) =>
    players[index].faults.some((fault) => fault.kind === 'outage' && at >= fault.at && at < fault.at + fault.length);
  const delays = ({ player, side, at, now, bytes }) =>
    isOut(player, at) ? [] : links[player][side].send(now, bytes.length).map((arrival) => arrival - now);
  const match = new TestMatch({
    ...settings,
    game: makeGame(),
    games: players.map(() => makeGame()),
    players: players.length,
    seed,
    endStep: 240,
    simulates,
    delays,
  });
  for (const seat of match.seats) seat.clock = players[seat.player].clock;
  match.start();

  const random = createRandom(seed);
  const faults = players.flatMap((own, index) => own.faults.map((fault) => ({ ...fault, seat: match.seats[index] })));
  faults.sort((a, b) => a.at - b.at);
  for (let moves = 0; match.at < LENGTH; match.run(random.between(0, 40))) {
    while (faults.length > 0 && faults[0].at <= match.at) {
      const { kind, seat, length } = faults.shift();
      if (kind === 'freeze') seat.frozenUntil = match.now + length;
      else if (kind !== 'outage') seat[kind]();
    }
    const seat = match.seats[random.int(players.length)];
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
  expect(seat.eventsOf('dropped').filter(({ command }) => logged.has(command.sequence))).toEqual([]);
}

/** Once every change has run, a player holds the last that the log has. */
function expectLastInputHeld(match, seat) {
  const { type } = matchRules(heldTally, match.settings).input;
  const changes = match.verdicts.filter((entry) => entry.player === seat.player && entry.type === type);
  const last = changes.toSorted((a, b) => a.sequence - b.sequence).at(-1);
  if (last?.step >= 240) return;
  expect(match.canonical().keys.at(seat.player)).toBe(last?.payload[0] ?? 0);
}

test('random matches converge, with balanced ledgers, moves in order and no key stuck', {
  timeout: 60_000 + MATCHES * 1000,
}, () => {
  fc.assert(
    fc.property(scenario, (chosen) => {
      const match = play(chosen);
      const { desync, finalHash } = match.finish();
      expect(desync).toBeNull();
      expect(match.eventsOf('desync')).toEqual([]);
      for (const seat of match.seats) {
        expect(seat.hashes.at(-1)).toMatchObject({ step: 240, hash: finalHash });
        expectBalancedLedger(match, seat);
        expectLastInputHeld(match, seat);
      }
      expect([...match.canonical().tally.players].filter(({ movedBack }) => movedBack > 0)).toEqual([]);
    }),
    { seed: 1, numRuns: MATCHES, endOnFailure: true },
  );
});
