import { describe, expect, test } from 'vitest';
import { play } from './match.fixture.ts';

/** Player 1's link is dead from 2 s on, for this many seconds. */
function outage(seconds, transport) {
  const changes = [{ from: 2000, to: 2000 + seconds * 1000, network: { rtt: '80ms', loss: '100%' } }];
  const { record } = play({
    seconds: seconds + 20,
    transport,
    network: { rtt: '80ms' },
    device: { frameRate: 0 },
    script: [{ command: 'ability', every: 1000 }],
    engine: { stepRate: 10, options: { entities: 2 } },
    players: [{}, { changes }],
  });
  const ofKind = (kind) => record.players[1].events.filter((event) => event.kind === kind);
  const heardAgain = ofKind('probe').find(({ at }) => at > 3000);
  return { record, ofKind, comeback: heardAgain && heardAgain.at - changes[0].to };
}

describe.each(['udp', 'webrtc', 'websocket', 'auto'])('over %s', (transport) => {
  test.each([5, 25, 40])('an outage of %i s loses no command', (seconds) => {
    const { record, ofKind } = outage(seconds, transport);
    expect(record.failure).toBeNull();
    expect(record.players[1].record.fellBack).toBeUndefined();
    expect(ofKind('verdict')).toHaveLength(ofKind('issued').length);
  });

  test('the player gives up after 60 s of an outage of 70', () => {
    const { failure, players } = outage(70, transport).record;
    expect([failure, players[1].record.error]).toEqual([null, expect.stringMatching(/has been silent for 60 s/)]);
  });
});

test("a new stream is back long before the old one's doubled timeout would end", () => {
  // The old one would try 0.28 × (2⁸ − 1) = 71 s after the outage began; a handshake pauses for at most 8 s.
  expect(outage(40, 'websocket').comeback).toBeLessThan(9000);
});

describe('on a network that blocks UDP', () => {
  const blocked = (transport) =>
    play({ seconds: 2, transport, players: [{}, { network: { rtt: '80ms', udp: 'blocked' } }] }).record;

  test('auto plays over WebSocket, and the other player over WebRTC', () => {
    const { failure, players } = blocked('auto');
    expect(failure).toBeNull();
    expect(players.map(({ record }) => [record.finished, record.fellBack])).toEqual([
      [true, undefined],
      [true, true],
    ]);
  });

  test.each(['webrtc', 'udp'])('%s does not connect', (transport) => {
    expect(blocked(transport).failure).toMatch(/did not start .player 1: no connection within 15 s/);
  });
});

test('where UDP passes, auto plays the very match that webrtc does', () => {
  const [auto, webrtc] = ['auto', 'webrtc'].map((transport) =>
    play({ seconds: 2, transport, network: { rtt: '80ms', loss: '5%' } }),
  );
  expect(auto.record).toEqual(webrtc.record);
});
