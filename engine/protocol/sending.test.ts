import { expect, test } from 'vitest';
import {
  command,
  createRandom,
  decodeClientPacket,
  decodeRelayPacket,
  defineGame,
  MAX_PACKET_BYTES,
  t,
} from '../internal.ts';
import { playUntil, STEP, TestMatch } from '../match.fixture.ts';
import { tally } from '../tally.fixture.ts';

/** A match that notes player 0's packets. `isLost` decides the fate of those. */
function watched({ rtt, isLost = () => false, ...settings }) {
  const packets = [];
  const delays = (packet) => {
    if (packet.player !== 0) return [rtt / 2];
    packets.push(packet);
    return isLost(packet) ? [] : [rtt / 2];
  };
  const sent = (side, from = 0, to = Infinity) => packets.filter((p) => p.side === side && p.at >= from && p.at < to);
  return { match: new TestMatch({ delays, ...settings }).start(), sent };
}

const bytesOf = (packets) => packets.reduce((total, { bytes }) => total + bytes.length, 0);
const withCommands = (packets) => packets.filter(({ bytes }) => decodeClientPacket(bytes).commands?.length > 0);

test('a shot is repeated only while a copy can arrive before its step is sealed', () => {
  const { match, sent } = watched({ rtt: 300, timeout: 170 });
  match.runTo(60.5 * STEP).seats[0].issue('shoot');
  match.run(1000);
  const steps = withCommands(sent('up')).map(({ at }) => Math.round((10 * at) / STEP) / 10);
  expect(steps).toEqual([60.5, 61, 62]);
});

test('a late verdict reaches its author in packets that go anyway', () => {
  const packetsWith = (shots) => {
    const { match, sent } = watched({ rtt: 480 });
    for (let shot = 0; shot < 20; shot++) if (match.run(250) && shots) match.seats[0].issue('shoot');
    match.run(2000);
    expect(match.seats[0].eventsOf('verdict').filter(({ verdict }) => verdict === 'cancelled')).toHaveLength(shots);
    return sent('down');
  };
  const packets = packetsWith(20);
  expect(packets.length).toBeLessThan(1.1 * packetsWith(0).length);
  expect(packets.flatMap(({ bytes }) => decodeRelayPacket(bytes).entries).filter(({ type }) => type > 1)).toHaveLength(
    40,
  );
});

test('with a downlink that loses a share p, about p³ of the entries wait for a resend', () => {
  const random = createRandom(3);
  const { match } = watched({ rtt: 300, isLost: ({ side }) => side === 'down' && random.fraction() < 0.4 });
  const took = [];
  const { events } = match.seats[0];
  events.push = ({ kind, command }) => kind === 'received' && took.push(match.at - command.step * STEP);
  for (let to = 0; to < 1500; to++) match.run(30).seats[1].issue('move', { to });
  const share = took.filter((time) => time > 500).length / took.length;
  expect(share / 0.4 ** 3).toBeGreaterThan(0.7);
  expect(share / 0.4 ** 3).toBeLessThan(1.4);
});

test('both ends hold back during an outage', () => {
  const { match, sent } = watched({ rtt: 400, isLost: ({ at }) => at >= 4000 });
  playUntil(match, 9000);
  for (const side of ['up', 'down']) {
    expect(bytesOf(sent(side, 5000, 9000))).toBeLessThan(1.25 * bytesOf(sent(side, 0, 4000)));
  }
  expect(sent('down', 5000, 9000).length).toBeLessThan(4 * 10);
});

/** Reloads player 0 after 3,000 commands, over a downlink that carries `rate` bytes a second and queues the rest. */
function catchUp(rtt, rate) {
  let isLimited = false;
  let freeAt = 0;
  let longestWait = 0;
  const delays = ({ player, side, now, bytes }) => {
    if (!isLimited || player !== 0 || side !== 'down') return [rtt / 2];
    freeAt = Math.max(freeAt, now) + (1000 * bytes.length) / rate;
    longestWait = Math.max(longestWait, freeAt - now);
    return [freeAt - now + rtt / 2];
  };
  const match = new TestMatch({ delays, timeout: 400 }).start();
  playUntil(match, 9000, { period: 6 });
  match.run(1000).seats[0].reload();
  isLimited = true;
  const reloadedAt = match.at;
  while (match.seats[0].client.session.log.count < match.log.length && match.at < 60_000) match.run(20);
  return { took: match.at - reloadedAt, longestWait };
}

test('a reloaded page catches up in a few round trips where the link has room', () => {
  expect(catchUp(80, 1e6).took).toBeLessThan(7 * 80);
  expect(catchUp(400, 1e6).took).toBeLessThan(8 * 400);
});

test('a backlog does not build a queue where the link has none', () => {
  // The log takes 13 kB, or 5.4 s of this link.
  const { took, longestWait } = catchUp(400, 2400);
  expect(took).toBeLessThan(10_000);
  expect(longestWait).toBeLessThan(1000);
});

test.each([80, 300])('the largest commands fit their packets, and what is lost of them is resent, at %i ms', (rtt) => {
  const game = defineGame({ ...tally, commands: { ...tally.commands, say: command({ text: t.string(198) }) } });
  const random = createRandom(5);
  const { match, sent } = watched({ game, rtt, isLost: ({ at }) => at > 0 && random.fraction() < 0.3 });
  let longestLag = 0;
  while (match.run(20).at < 5000) {
    for (const seat of match.seats) seat.issue('say', { text: 'x'.repeat(198) });
    longestLag = Math.max(longestLag, match.at - match.seats[0].client.session.log.sealedStep * STEP);
  }
  expect(longestLag).toBeLessThan(3000);
  expect(Math.max(...[...sent('up'), ...sent('down')].map(({ bytes }) => bytes.length))).toBeLessThanOrEqual(
    MAX_PACKET_BYTES,
  );
});

test('a burst of commands shares packets', () => {
  const { match, sent } = watched({ rtt: 300 });
  match.runTo(1005);
  for (let shot = 0; shot < 500; shot++) match.seats[0].issue('ability');
  match.run(1000);
  expect(withCommands(sent('up')).length).toBeLessThan(50);
  expect(match.verdicts.filter(({ verdict }) => verdict === 'onTime')).toHaveLength(500);
});
