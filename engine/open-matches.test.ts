import { describe, expect, test } from 'vitest';
import { createRandom, decodeClientPacket, decodeRelayPacket, encodeClientUpdate, encodeHello } from './internal.ts';
import { playUntil, STEP, TestMatch } from './match.fixture.ts';
import { menagerie } from './menagerie.fixture.ts';
import { heldTally, tally } from './tally.fixture.ts';

const threeSeats = (options) =>
  new TestMatch({ players: 3, endStep: 900, rtt: 100, openness: { emptySeats: [2] }, ...options }).start();
const presences = (match, player) => match.log.filter((entry) => entry.type < 2 && entry.player === player);
const flipped = (state) => state.with(state.length >> 1, state[state.length >> 1] ^ 0x55);

/** Plays on until a client's status is good, and gives the causes that it went through. */
function statusesUntilGood(match, seat) {
  const causes = [];
  for (const until = match.at + 30_000; causes.at(-1) !== 'good' && match.at < until; match.run(5)) {
    const { quality, cause = quality } = seat.client.status(seat.now);
    if (causes.at(-1) !== cause) causes.push(cause);
  }
  return causes;
}

function expectConverged(match, seats = match.seats) {
  const { desync, finalHash } = match.finish();
  expect(desync).toBeNull();
  expect(seats.map(({ hashes }) => hashes.at(-1).hash)).toEqual(seats.map(() => finalHash));
  expect(seats.flatMap((seat) => seat.eventsOf('closed')).filter(({ rejection }) => rejection)).toEqual([]);
}

describe.each([
  ['a donor', false],
  ['a relay that simulates', true],
])('from %s', (_, simulates) => {
  test('a late player goes on from a new state, joins once it has caught up, and hears no past effect', () => {
    const match = threeSeats({ simulates });
    playUntil(match, 10_000);
    const late = match.admit();
    expect(late.issue('shoot')).toBeUndefined();
    expect(statusesUntilGood(match, late)).toEqual(['connecting', 'catching up', 'good']);
    expect(match.at).toBeLessThan(11_000);
    playUntil(match, 14_000);
    expectConverged(match);
    const [{ step }] = late.eventsOf('restored');
    const [join] = presences(match, 2);
    expect(step).toBeGreaterThan(580);
    expect(late.hashes[0].step).toBeGreaterThan(step);
    expect([join.step, join.step + 1].map((at) => match.canonical(at).players.at(2).present)).toEqual([false, true]);
    expect(Math.min(...late.eventsOf('effect').map(({ effect }) => effect.step))).toBeGreaterThan(600);
    expect(new Set(late.eventsOf('verdict').map(({ verdict }) => verdict))).toEqual(new Set(['onTime']));
  });

  test('plain and custom state arrive as instances of the newcomer’s own classes, whatever it calls them', () => {
    const match = threeSeats({ simulates, game: menagerie({ padding: 3000 }), games: [menagerie({ padding: 3000 })] });
    playUntil(match, 10_000);
    const game = menagerie({ padding: 3000 });
    Object.defineProperty(game.Keeper, 'name', { value: 'Cub' });
    const late = match.admit({ game });
    playUntil(match, 12_000);
    late.client.frame(late.now);
    const { keepers, cubs } = late.client.view.state.zoo;
    expect([keepers[0], ...cubs.values()].map(({ constructor: made }) => made).slice(0, 2)).toEqual([
      game.Keeper,
      game.Cub,
    ]);
    expect(late.eventsOf('restored')[0].step).toBeGreaterThan(580);
    expectConverged(match);
  });

  test('a state with an instance of a class that is not listed is not sent, and the log serves instead', () => {
    const match = threeSeats({ simulates, game: menagerie({ listsCub: false }) });
    playUntil(match, 10_000);
    const late = match.admit({ game: menagerie({ listsCub: false }) });
    playUntil(match, 14_000);
    expect(late.eventsOf('restored')).toMatchObject([{ step: 0 }]);
    expect(Math.min(...late.eventsOf('effect').map(({ effect }) => effect.step))).toBeGreaterThan(600);
    expectConverged(match);
  });

  test('a player who is outvoted is set right, if the match asks for that, and the desync is still reported', () => {
    const faulty = {
      ...tally,
      step(state, commands, context) {
        tally.step(state, commands, context);
        if (context.step === 200) state.shots += 1000;
      },
    };
    const play = (recover) => {
      const match = new TestMatch({
        players: 3,
        endStep: 480,
        rtt: 100,
        simulates,
        games: [faulty],
        openness: { recover },
      });
      playUntil(match.start(), 7000);
      const { finalHash } = match.finish();
      expect(match.eventsOf('desync')).toMatchObject([{ step: 210 }]);
      return [match.seats.map(({ hashes }) => hashes.at(-1).hash === finalHash), match.seats[0]];
    };
    const [isRight, seat] = play(true);
    expect([isRight, play(false)[0]]).toEqual([
      [true, true, true],
      [false, true, true],
    ]);
    expect(seat.eventsOf('restored')).toMatchObject([{ isRecovery: true }]);
    const fates = seat.eventsOf('effect').map(({ effect }) => `${effect.key} ${effect.fate}`);
    expect(new Set(fates).size).toBe(fates.length);
  });

  test('the log is forgotten, and a player who was dropped meanwhile still learns each verdict', () => {
    const delays = ({ player, side, at }) =>
      player === 1 && at > (side === 'up' ? 2000 : 1000) && at < 12_000 ? [] : [30];
    const upkeep = { entries: 4, period: 200 };
    const match = new TestMatch({
      game: heldTally,
      endStep: 960,
      silenceLimit: 3000,
      delays,
      simulates,
      upkeep,
    }).start();
    playUntil(match, 11_000);
    expect(match.authority.keptEntries).toBeLessThan(100);
    playUntil(match, 15_000);
    expectConverged(match);
    const [, seat] = match.seats;
    const logged = match.verdicts.filter(({ player }) => player === 1).map(({ sequence }) => sequence);
    expect(new Set(seat.eventsOf('verdict').map(({ command }) => command.sequence))).toEqual(new Set(logged));
    expect(seat.eventsOf('restored')[0].step).toBeGreaterThan(600);
  });
});

test.each([
  ['sends a damaged state', (donor) => Object.assign(donor, { donates: flipped })],
  ['sends nonsense', (donor) => Object.assign(donor, { donates: () => new Uint8Array(500).fill(7) })],
  ['stops', (donor, match) => Object.assign(donor, { frozenUntil: match.now + 4000 })],
  ['leaves', (donor) => donor.client.session.leave()],
])('another donor is asked if the first %s', (_, spoil) => {
  const delays = ({ player }) => [player === 0 ? 10 : 50];
  const match = threeSeats({ endStep: 2100, delays });
  playUntil(match, 30_000, { period: 200 });
  const late = match.admit();
  spoil(match.run(110).seats[0], match);
  expect(statusesUntilGood(match, late).at(-1)).toBe('good');
  expect(late.eventsOf('restored')[0].step).toBeGreaterThan(1790);
  expectConverged(match, match.seats.slice(1));
});

test('a donor whose own state is outvoted is passed over', () => {
  const faulty = {
    ...tally,
    setup: (state, match) => {
      tally.setup(state, match);
      state.shots = 7;
    },
  };
  const delays = ({ player }) => [player === 0 ? 10 : 50];
  const match = threeSeats({ players: 4, endStep: 1400, delays, games: [faulty], openness: { emptySeats: [3] } });
  const late = match.runTo(20_000).admit();
  match.finish();
  expect(late.eventsOf('restored')[0].step).toBeGreaterThan(1200);
  expect(late.hashes.at(-1)).toEqual(match.seats[1].hashes.at(-1));
});

test('a newcomer is turned away in the end if the log is forgotten and every donor lies', () => {
  const match = threeSeats({ endStep: null, silenceLimit: 3000, upkeep: { entries: 4, period: 200 } });
  for (const seat of match.seats) seat.donates = flipped;
  playUntil(match, 3000);
  const late = match.admit();
  playUntil(match, 9000);
  expect(late.eventsOf('closed')).toEqual([
    { kind: 'closed', rejection: 'nobody could give a state with the agreed hash' },
  ]);
});

test('a seat that was left is refilled at once, and each of its players has its own verdicts and its own end', () => {
  const match = new TestMatch({ game: heldTally, endStep: 480, rtt: 100 }).start();
  match.seats[1].issue('input', { keys: 5 });
  playUntil(match, 1000);
  expect(() => match.admit()).toThrow('no seat is empty');
  expect(() => match.admit({ seat: 1 })).toThrow('seat 1 is taken');
  match.seats[1].client.session.leave();
  while (match.eventsOf('left').length === 0) match.run(1);
  const next = match.admit();
  playUntil(match, 7000);
  expectConverged(match, [match.seats[0], next]);
  expect(match.seats[1].eventsOf('closed')).toEqual([{ kind: 'closed', rejection: null }]);
  expect(presences(match, 1).map(({ type }) => type)).toEqual([0, 1, 0, 1]);
  expect(next.eventsOf('verdict')).toHaveLength(next.issued.length);
  expect(match.canonical().keys.at(1)).toBe(0);
});

test('a player who was dropped keeps the seat, until the matchmaker names it', () => {
  const match = new TestMatch({ endStep: 600, rtt: 40, silenceLimit: 1000 }).start();
  const [first, away] = match.seats;
  away.frozenUntil = match.now + 4000;
  expect(() => match.run(2000).admit()).toThrow('name the seat');
  const next = match.admit({ seat: 1 });
  expectConverged(match, [first, next]);
  expect(away.eventsOf('closed')).toMatchObject([{ rejection: 'the seat has gone to another player' }]);
});

test('a large state leaves the donor’s commands as prompt as they were', () => {
  const random = createRandom(1);
  const noise = ({ ledger }, { step }) =>
    step === 0 && ledger.sums.set(ledger.sums.map((_, at) => Math.imul(at ** 2, 2654435761)));
  const game = menagerie({ padding: 20_000, extra: noise });
  const sent = [];
  const delays = (packet) => (sent.push(packet) && random.int(50) === 0 ? [] : [50]);
  const match = threeSeats({ players: 2, game, delays, endStep: 2400, hashEvery: 30, openness: { emptySeats: [1] } });
  const late = match.runTo(35_000).admit();
  playUntil(match, 39_000);
  const given = sent.filter(({ side, bytes }) => side === 'up' && decodeClientPacket(bytes).handover?.pieces);
  const bytes = given.reduce((total, packet) => total + packet.bytes.length, 0);
  expect(bytes).toBeGreaterThan(15_000);
  // At this round trip the budget is under 17 kB/s, with a quarter of a second's worth saved.
  expect(bytes).toBeLessThan(17 * (given.at(-1).at - given[0].at + 250));
  expect(late.eventsOf('restored')[0].step).toBeGreaterThan(2090);
  expect(match.verdicts.filter(({ verdict }) => verdict !== 'onTime')).toEqual([]);
  expectConverged(match);
});

test('a match with a client of protocol 1 keeps its whole log, and asks that client for nothing', () => {
  const match = new TestMatch({
    players: 3,
    rtt: 40,
    upkeep: { entries: 16, period: 200 },
    openness: { emptySeats: [2] },
  }).start();
  const [send, told] = [match.send.bind(match), []];
  match.seats[1].frozenUntil = Number.POSITIVE_INFINITY;
  match.run(100).authority.handlePacket(1, encodeHello('', 2).with(1, 1), match.now);
  match.send = (address, side, bytes) => (address === 1 ? told.push(bytes[0]) : send(address, side, bytes));
  playUntil(match, 5000);
  const late = match.admit();
  playUntil(match, 7000);
  expect(late.eventsOf('restored')[0].step).toBeGreaterThan(280);
  expect(match.authority.keptEntries).toBe(match.log.length);
  expect(told.filter((flags) => flags >= 0x90)).toEqual([]);
});

describe('a spectator', () => {
  test.each([0, 3000])(
    'held back by %i ms sees sealed steps only, never rolls back, and sees the end',
    (spectatorDelay) => {
      const newest = [];
      const delays = ({ player, side, at, bytes }) => {
        if (player >= 16 && side === 'down')
          newest.push(
            ...(decodeRelayPacket(bytes).entries ?? [])
              .filter(({ type }) => type > 1)
              .map(({ step }) => at - step * STEP),
          );
        return [50];
      };
      const match = new TestMatch({ endStep: 720, delays, openness: { spectatorDelay } });
      const early = match.admitSpectator();
      playUntil(match.start(), 6000);
      const late = match.admitSpectator();
      playUntil(match, 9000);
      for (const seat of [early, late]) {
        const lag = match.at - seat.client.view.waveStep * STEP - spectatorDelay;
        expect([lag > 200, lag < 550, seat.client.status(seat.now)]).toEqual([true, true, { quality: 'good' }]);
        expect(seat.issue('shoot')).toBeUndefined();
      }
      expectConverged(match);
      expect([...early.rewinds, ...late.rewinds]).toEqual([]);
      expect(Math.min(...newest)).toBeGreaterThanOrEqual(spectatorDelay);
      expect(match.run(1000).authority.nextWakeAt).toBe(Number.POSITIVE_INFINITY);
    },
  );

  test('leaves when the players have, in a match without an end', () => {
    const match = new TestMatch({ rtt: 60 }).start();
    const spectator = match.run(3000).admitSpectator();
    for (const { client } of match.run(2000).seats.slice(0, 2)) client.session.leave();
    match.run(1000);
    expect(spectator.eventsOf('closed')).toEqual([{ kind: 'closed', rejection: null }]);
    expect(spectator.client.view.waveStep).toBe(match.log.at(-1).step + 1);
  });

  test('cannot issue a command or sway a hash check, and one that takes nothing in gives its place up', () => {
    const match = new TestMatch({ endStep: 400, rtt: 40, silenceLimit: 2000, openness: { maxSpectators: 1 } }).start();
    const rogue = match.admitSpectator();
    expect(() => match.admitSpectator()).toThrow('takes 1 spectators at most');
    match.run(1000);
    rogue.frozenUntil = match.now + 4000;
    for (let sequence = 0; match.at < 4000; sequence++) {
      const step = 10 * Math.floor((match.at - 200) / STEP / 10);
      const commands = [Uint8Array.of(sequence, 100, 2, 0)];
      const update = { logCount: 0, ackMask: [], hashes: [{ step, hash: 1 }], commands };
      match.authority.handlePacket(rogue.address, encodeClientUpdate(update), match.now);
      playUntil(match, match.at + 51, { seats: [match.seats[0]] });
    }
    const next = match.admitSpectator();
    expectConverged(match, [match.seats[0], match.seats[1], next]);
    expect(match.verdicts).toHaveLength(match.seats[0].issued.length);
    expect(match.eventsOf('desync')).toEqual([]);
    expect(rogue.eventsOf('closed')).toMatchObject([{ rejection: expect.stringContaining('too long') }]);
  });
});
