import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRelayPacket, encodeHello, encodeRelayUpdate, MAX_STEP } from '../internal.ts';
import { TestMatch } from '../match.fixture.ts';
import { ENTRY_BYTES } from './packed-entries.ts';

const sample = JSON.parse(readFileSync(new URL('../../test/samples/protocol-2.json', import.meta.url), 'utf8'));
const entries = sample.update.entries.map((entry) => ({ ...entry, payload: Uint8Array.from(entry.payload) }));
const update = { ...sample.update, entries };

test.each([1, 2])("the relay's packets of protocol %i are as they were", (version) => {
  expect(Buffer.from(encodeRelayUpdate(update, version)).toString('hex')).toBe(sample.bytes[version]);
});

test('a packet of protocol 2 is read as it was', () => {
  expect(decodeRelayPacket(Buffer.from(sample.bytes[2], 'hex'))).toEqual(update);
});

test('any entries come back from being packed, and none takes more than is set aside for it', () => {
  const near = (max) => fc.oneof(fc.nat(3), fc.nat(max));
  const entry = fc.record({
    index: near(2 ** 31 - 1),
    verdict: fc.constantFrom('onTime', 'deferred', 'cancelled'),
    player: near(15),
    sequence: near(2 ** 31 - 1),
    step: near(MAX_STEP),
    type: near(255),
    payload: fc.uint8Array({ maxLength: 200, size: 'max' }),
  });
  const bare = encodeRelayUpdate({ ...update, entries: [] }, 2).length;
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), (chosen) => {
      const most = chosen.reduce((total, { payload }) => total + payload.length + ENTRY_BYTES.most, bare);
      const [first, second] = [1, 2].map((version) => encodeRelayUpdate({ ...update, entries: chosen }, version));
      expect(decodeRelayPacket(second).entries).toEqual(chosen);
      expect(Math.max(first.length, second.length)).toBeLessThanOrEqual(most);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([0, 3])('a client of protocol %i is told which ones the relay speaks', (version) => {
  const answers = [];
  const match = new TestMatch();
  match.send = (_player, _side, bytes) => answers.push(decodeRelayPacket(bytes));
  match.authority.handlePacket(0, encodeHello('', 0).with(1, version), 0);
  expect(answers).toEqual([{ kind: 'rejection', reason: `the relay speaks protocol 1 to 2, the client ${version}` }]);
});
