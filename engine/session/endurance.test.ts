import { expect, test } from 'vitest';
import { createRandom, decodeClientPacket, decodeRelayPacket, encodeClientUpdate } from '../internal.ts';
import { playUntil, STEP, TestMatch } from '../match.fixture.ts';

/** Plays on, and gives the furthest that a seat's view ever fell behind the clock, in steps. */
function worstLagUntil(match, seat, matchTime) {
  let worst = 0;
  while (match.at < matchTime - 100) {
    playUntil(match, match.at + 101);
    worst = Math.max(worst, Math.floor(match.at / STEP) - seat.client.view.waveStep);
  }
  return worst;
}

test('a client catches up after a blackout of 200 steps, and the other never stalls', () => {
  const delays = ({ player, at }) => (player === 1 && at > 1000 && at < 1000 + 200 * STEP ? [] : [30]);
  const match = new TestMatch({ endStep: 480, delays }).start();
  expect(worstLagUntil(match, match.seats[0], 7000)).toBeLessThanOrEqual(1);
  expect(match.seats[1].client.status(match.now)).toEqual({ quality: 'good' });
  expect(match.finish()).toMatchObject({ desync: null, checks: 96 });
});

test('a client frozen for 30 s resumes from the log, and the other never stalls', () => {
  const match = new TestMatch({ endStep: 2160, rtt: 60 }).start();
  match.run(1000).seats[1].frozenUntil = match.now + 30_000;
  expect(worstLagUntil(match, match.seats[0], 35_000)).toBeLessThanOrEqual(1);
  expect(match.seats[1].client.view.waveStep).toBe(match.seats[0].client.view.waveStep);
  expect(match.finish()).toMatchObject({ desync: null, checks: 432 });
});

test('prediction stops while the relay is silent, and the player is told', () => {
  const match = new TestMatch({ predictionLimit: 2000, delays: ({ at }) => (at > 1000 ? [] : [10]) }).start();
  const { client } = match.runTo(10_000).seats[0];
  expect(Math.abs(client.session.present - 180)).toBeLessThan(7);
  expect(client.status(match.now)).toEqual({ quality: 'unplayable', cause: 'relay silent' });
});

test('a peer that talks but stops acknowledging is dropped alone, and is sent a bounded amount', () => {
  const match = new TestMatch({ players: 3, endStep: 4500, rtt: 40 }).start();
  const handlePacket = match.authority.handlePacket.bind(match.authority);
  match.authority.handlePacket = (player, bytes, now) => {
    const deaf = { ...decodeClientPacket(bytes), logCount: 0, ackMask: new Uint8Array(0), commands: [] };
    handlePacket(player, player === 2 && deaf.kind === 'update' ? encodeClientUpdate(deaf) : bytes, now);
  };
  const playing = match.seats.slice(0, 2);
  playUntil(match, 59_000, { seats: playing });
  expect(match.eventsOf('left')).toEqual([]);
  expect(match.authority.peers[2].downlink.outbox.size).toBeLessThanOrEqual(1024);
  expect(match.log.length).toBeGreaterThan(2000);
  playUntil(match, 70_000, { seats: playing });
  expect(match.eventsOf('left')).toMatchObject([{ player: 2, reason: 'silent' }]);
  expect([...match.canonical(4000).players].map(({ present }) => present)).toEqual([true, true, false]);
  expect(match.verdicts.filter(({ verdict }) => verdict !== 'onTime')).toEqual([]);
});

test('a player who was dropped for silence joins again when the link is back', () => {
  const delays = ({ player, at }) => (player === 1 && at > 1000 && at < 8000 ? [] : [30]);
  const match = new TestMatch({ endStep: 720, silenceLimit: 5000, delays }).start();
  playUntil(match, 11_000);
  expect(match.finish().desync).toBeNull();
  expect([300, 420, 600].map((step) => match.canonical(step).players.at(1).present)).toEqual([true, false, true]);
  expect(match.seats[1].client.session.unresolved).toEqual([]);
});

test('a dropped player who is still catching up when the others leave is told that the match is over', () => {
  const delays = ({ player, side, at }) =>
    player === 0 || at < 1000 ? [10] : at < 4800 ? [] : [side === 'up' ? 10 : 600];
  const match = new TestMatch({ endStep: 300, silenceLimit: 2000, delays }).start();
  playUntil(match, 4500);
  expect(match.finish().desync).toBeNull();
  expect(match.seats[1].eventsOf('closed')).toEqual([{ kind: 'closed', rejection: 'the match is over' }]);
});

test('a reloaded page resumes from the log, and its new commands count', () => {
  const match = new TestMatch({ endStep: 600, rtt: 60 }).start();
  playUntil(match, 4000);
  match.seats[1].reload();
  playUntil(match, 9000);
  expect(match.finish().desync).toBeNull();
  expect(match.verdicts.filter(({ player }) => player === 1).at(-1).step).toBeGreaterThan(530);
  expect(match.seats[1].hashes.at(-1)).toEqual(match.seats[0].hashes.at(-1));
});

test('a page that comes back to a log of 30,000 commands is catching up until its view has them all', () => {
  const match = new TestMatch({ players: 4, endStep: 60_000, rtt: 100 }).start();
  for (const seat of match.seats) seat.simulatorPaused = true;
  playUntil(match, 20_000, { seats: match.seats.slice(1), period: 2 });
  expect(match.run(1000).verdicts.length).toBeGreaterThanOrEqual(29_990);
  const [seat, other] = match.seats;
  seat.reload();
  seat.simulatorPaused = other.simulatorPaused = false;
  const causes = [];
  while (causes.at(-1) !== 'good' && match.at < 300_000) {
    const { quality, cause = quality } = seat.client.status(match.run(10).now);
    if (causes.at(-1) !== cause) causes.push(cause);
  }
  expect(causes).toEqual(['connecting', 'catching up', 'good']);
  for (const { client } of [seat, other]) client.frame(match.now);
  expect(seat.client.view.state.story).toBe(other.client.view.state.story);
});

test('a page that reloads with a gap at the head of its log gets the entries behind the gap again', () => {
  let isLosing = true;
  const isFirstEntry = ({ side, bytes }) => side === 'down' && decodeRelayPacket(bytes).entries?.[0]?.index === 0;
  const delays = (packet) => (isLosing && packet.player === 1 && isFirstEntry(packet) ? [] : [10]);
  const match = new TestMatch({ endStep: 120, delays }).start();
  playUntil(match, 500);
  match.seats[1].reload();
  isLosing = false;
  expect(match.finish()).toMatchObject({ desync: null, checks: 24 });
  expect(match.eventsOf('left').map(({ reason }) => reason)).toEqual(['quit', 'quit']);
});

test('hashes agree past 65,536 steps and sequence numbers', () => {
  const match = new TestMatch({ stepRate: 240, endStep: 70_000, hashEvery: 1000, rtt: 10 }).start();
  playUntil(match, 290_000, { seats: [match.seats[0]], period: 4.2 });
  expect(match.finish()).toMatchObject({ desync: null, finalStep: 70_000, checks: 140 });
  expect(match.verdicts.at(-1).sequence).toBeGreaterThan(66_000);
  expect(match.verdicts).toHaveLength(match.seats[0].issued.length);
});

test('a client that ticks once a second does not slow the others', () => {
  const match = new TestMatch({ endStep: 600, rtt: 60 }).start();
  match.seats[1].tickEvery = 1000;
  expect(worstLagUntil(match, match.seats[0], 9000)).toBeLessThanOrEqual(1);
  expect(match.finish().desync).toBeNull();
  expect(match.verdicts.filter(({ verdict }) => verdict !== 'onTime')).toEqual([]);
});

test.each([1, 2, 3, 4, 5])('a match starts over a 1 s round trip with 20% loss, seed %i', (seed) => {
  const random = createRandom(seed);
  const match = new TestMatch({ players: 4, endStep: 120, delays: () => (random.fraction() < 0.2 ? [] : [500]) });
  expect(match.start().origin).toBeLessThan(8000);
  expect(match.finish().desync).toBeNull();
});

test('a match ends only on a sealed step: a winning shot that is cancelled ends nothing', () => {
  let uplink = 400;
  const delays = ({ side, at }) => [side === 'up' && at >= 0 ? uplink : 10];
  const match = new TestMatch({ options: { shotsToWin: 1 }, delays }).start();
  match.run(10).seats[0].issue('shoot');
  expect(match.run(100).seats[0].client.view.waveStep).toBeGreaterThan(3);
  expect(match.run(2000).seats.map(({ isClosed }) => isClosed)).toEqual([false, false]);
  uplink = 10;
  const { step } = match.seats[1].issue('shoot');
  expect(match.finish()).toMatchObject({ desync: null, finalStep: step + 1 });
  expect(match.seats.map(({ hashes }) => hashes.at(-1).step)).toEqual([step + 1, step + 1]);
});
