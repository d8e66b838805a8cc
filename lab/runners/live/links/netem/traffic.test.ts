import { expect, test } from 'vitest';
import { perfectLink } from '../../../../../netem/index.ts';
import { netemAchieved } from './achieved.ts';
import { readPcap } from './pcap.ts';
import { pairPackets } from './traffic.ts';

const PLAYER_SIDE = [10, 0, 1, 2];
const RELAY_SIDE = [10, 0, 2, 2];

/** A pcap record of a UDP packet. Its ports and checksums differ each time, as NAT makes them. */
function record(time, way, own, id, text) {
  const bytes = 28 + text.length;
  const whole = Buffer.alloc(16 + 20 + bytes, time % 251);
  whole.writeUInt32LE(Math.floor(time / 1000), 0);
  whole.writeUInt32LE((time % 1000) * 1000, 4);
  whole.writeUInt32LE(20 + bytes, 8);
  whole[26] = way === 'out' ? 4 : 0;
  const ip = whole.subarray(36);
  ip[0] = 0x45;
  ip.writeUInt16BE(bytes, 2);
  ip.writeUInt16BE(id, 4);
  ip[9] = 17;
  ip.set(own, way === 'out' ? 12 : 16);
  ip.write(text, 28);
  return whole;
}

async function trafficOf(records, chunkBytes = 65_536) {
  const file = Buffer.concat([Buffer.alloc(24), ...records]);
  async function* chunks() {
    for (let at = 0; at < file.length; at += chunkBytes) yield file.subarray(at, at + chunkBytes);
  }
  return pairPackets(readPcap(chunks()), PLAYER_SIDE.join('.'));
}

const fates = ({ packets }) => packets.map(({ sentAt, leftAt }) => [sentAt, leftAt]);

test.each([1, 7, 65_536])(
  'packets are paired through loss, overtaking, copies and corruption, in chunks of %i',
  async (size) => {
    const { up, down } = await trafficOf(
      [
        record(1000, 'in', PLAYER_SIDE, 1, 'same'),
        record(1001, 'in', PLAYER_SIDE, 2, 'same'),
        record(1002, 'in', PLAYER_SIDE, 3, 'lost'),
        record(1003, 'in', PLAYER_SIDE, 4, 'flip'),
        record(1004, 'in', RELAY_SIDE, 1, 'same'),
        record(1010, 'out', RELAY_SIDE, 2, 'same'),
        record(1020, 'out', RELAY_SIDE, 1, 'same'),
        record(1021, 'out', RELAY_SIDE, 1, 'same'),
        record(1023, 'out', RELAY_SIDE, 4, 'flop'),
        record(1064, 'out', PLAYER_SIDE, 1, 'same'),
      ],
      size,
    );
    expect(fates(up)).toEqual([
      [1000, 1020],
      [1001, 1010],
      [1002, null],
      [1003, null],
    ]);
    expect(fates(down)).toEqual([[1004, 1064]]);
    expect(up).toMatchObject({ deliveredPackets: 4, deliveredBytes: 16 });
  },
);

test('packets that pass while tc makes a change are excused, but not those of a change that is far too late', async () => {
  const base = perfectLink();
  const dead = { ...base, up: { ...base.up, loss: { model: 'random', share: 1, correlation: 0 } } };
  const plan = {
    base,
    changes: [{ from: 0, to: 1000, spec: dead }],
    seed: 1,
    traceShift: 0,
    measureFrom: 0,
    measureTo: 1000,
  };
  const upWhenMadeAfter = async (lateness) => {
    const records = Array.from({ length: 100 }, (_, id) => [
      record(5000 + id * 10, 'in', PLAYER_SIDE, id, 'x'),
      ...(id * 10 < lateness ? [record(5000 + id * 10, 'out', RELAY_SIDE, id, 'x')] : []),
    ]);
    return netemAchieved(plan, 5000, [{ due: 5000, made: 5000 + lateness }], await trafficOf(records.flat())).up;
  };
  expect(await upWhenMadeAfter(30)).toMatchObject({ sent: 97, lost: 97, expectedLost: 97 });
  expect(await upWhenMadeAfter(600)).toMatchObject({ sent: 75, lost: 40, expectedLost: 75 });
});
