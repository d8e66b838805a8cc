import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Authority, encodeRejection, matchRules, matchSettings } from '../../engine/internal.ts';
import { tally } from '../../engine/tally.fixture.ts';
import { asPlayer, enter } from './match.ts';
import { RefusedError, routeOf } from './transport.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const after = (time) => new Promise((resolve) => setTimeout(resolve, time));

/**
 * A match of one on `auto`. Each route is `{ opens, up, loses }`: when it opens, how long a packet takes to the relay,
 * and how many of the first are lost. As on the real relay, a new connection takes the seat from an earlier one.
 */
function play({ rtt = 80, webrtc, websocket = {} }) {
  const settings = matchSettings({ players: 1 });
  const seen = { dialled: [], verdicts: [], startedAt: undefined };
  const began = performance.now();
  let seated;
  const send = (_, bytes, to = seated) => after(rtt / 2).then(() => to.isOpen && to.listener.onPacket(bytes));
  const relay = new Authority({ settings, rules: matchRules(tally, settings), send, onEvent() {} }, began);
  setInterval(() => relay.handleTimer(performance.now()), 20);
  const route = (name, { opens = () => after(2 * rtt), up = rtt / 2, loses = 0 }) =>
    routeOf(name, async (listener) => {
      seen.dialled.push(name);
      await opens();
      const end = { listener, isOpen: true, wasSeated: false };
      const arrive = (bytes) => {
        if (!end.wasSeated && seated) send(0, encodeRejection('the player has connected from elsewhere'));
        if (!end.wasSeated) seated = Object.assign(end, { wasSeated: true });
        if (seated === end) relay.handlePacket(0, bytes, performance.now());
      };
      return {
        send: (bytes) => loses-- > 0 || after(up).then(() => arrive(bytes)),
        close: () => Object.assign(end, { isOpen: false }),
      };
    });
  const waves = ({ onOutputs }) => ({
    post: ({ kind }) => kind === 'start' && onOutputs([{ kind: 'loaded' }]),
    close() {},
  });
  const onEvent = ({ kind, verdict }) => {
    if (kind === 'started') seen.startedAt = performance.now() - began;
    if (kind === 'verdict') seen.verdicts.push(verdict);
  };
  const routes = [route('webrtc', webrtc), route('websocket', websocket)];
  return Object.assign(seen, {
    joining: enter(tally, routes, waves, { token: 'a', onEvent }, asPlayer).catch((error) => error),
  });
}

const never = () => new Promise(() => {});

test.each([20, 80, 250])('where UDP is blocked, a player at %i ms plays over WebSocket within 3 s', async (rtt) => {
  const seen = play({ rtt, webrtc: { opens: never } });
  await vi.advanceTimersByTimeAsync(20_000);
  const match = await seen.joining;
  expect(seen.startedAt).toBeLessThan(3000);
  expect([match.transport, seen.dialled, match.issue('ability', {})]).toEqual([
    'websocket',
    ['webrtc', 'websocket'],
    true,
  ]);
});

test('where WebRTC opens in time, no WebSocket is opened', async () => {
  const seen = play({ webrtc: { opens: () => after(900) } });
  await vi.advanceTimersByTimeAsync(5000);
  expect([(await seen.joining).transport, seen.dialled]).toEqual(['webrtc', ['webrtc']]);
});

test('WebRTC that fails is not waited for', async () => {
  const seen = play({ webrtc: { opens: () => Promise.reject(new Error('no RTCPeerConnection')) } });
  await vi.advanceTimersByTimeAsync(500);
  expect((await seen.joining).transport).toBe('websocket');
});

test.each([
  ['refuses the token', new RefusedError('wrong token'), ['webrtc']],
  ['is closed', new Error('no relay'), ['webrtc', 'websocket']],
])('a relay that %s is an error', async (_, error, dialled) => {
  const route = { opens: () => Promise.reject(error) };
  const seen = play({ webrtc: route, websocket: route });
  await vi.advanceTimersByTimeAsync(1);
  expect([await seen.joining, seen.dialled]).toEqual([error, dialled]);
});

test.each([
  ['in mid-match', { webrtc: { opens: () => after(4000) } }],
  ['in mid-match, and loses its first hello', { webrtc: { opens: () => after(4000), loses: 1 } }],
  ["while the WebSocket's hello is on its way", { webrtc: { opens: () => after(1200) }, websocket: { up: 300 } }],
])('WebRTC takes over when it opens %s', async (_, routes) => {
  const seen = play(routes);
  await vi.advanceTimersByTimeAsync(3500);
  const match = await seen.joining;
  for (let count = 0; count < 20; count++) {
    match.issue('ability', {});
    await vi.advanceTimersByTimeAsync(50);
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect([match.transport, seen.verdicts.length]).toEqual(['webrtc', 20]);
});
