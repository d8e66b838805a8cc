import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Authority, matchRules, matchSettings } from '../../engine/internal.ts';
import arena from '../arena/index.ts';
import { RefusedError } from '../core/transport.ts';
import { connect } from './connect.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A match of one, on a wire that can go dead without closing, with a Worker that only says that it has loaded. */
async function join({ workerLoads = true, ...options } = {}) {
  const settings = matchSettings({ players: 1 });
  const wire = { opened: 0, deadUpTo: 0, refuses: false, listener: undefined };
  const isLive = () => wire.opened > wire.deadUpTo;
  const send = (_, bytes) => setTimeout(() => isLive() && wire.listener.onPacket(bytes), 10);
  const relay = new Authority({ settings, rules: matchRules(arena.game, settings), send, onEvent() {} }, 0);
  setInterval(() => relay.handleTimer(performance.now()), 20);
  const transport = async (listener) => {
    if (wire.refuses) throw new RefusedError('the match is over');
    Object.assign(wire, { listener, opened: wire.opened + 1 });
    return { send: (bytes) => isLive() && relay.handlePacket(0, bytes, performance.now()), close() {} };
  };
  const worker = Object.assign(new EventTarget(), {
    terminate: vi.fn(),
    postMessage([input]) {
      const data = input?.kind === 'start' ? [{ kind: 'loaded' }] : [];
      if (workerLoads) worker.dispatchEvent(new MessageEvent('message', { data }));
    },
  });
  const events = [];
  const onEvent = (event) => events.push(event);
  const connecting = connect(arena.game, { relay: '', token: 'a', worker, transport, onEvent, ...options });
  await vi.advanceTimersByTimeAsync(3000);
  const match = await connecting;
  const outcome = () => Promise.race([match.ended, vi.advanceTimersByTimeAsync(1).then(() => 'playing')]);
  return { match, wire, worker, events, outcome };
}

test("a game hears of its own command as it issued it, and nothing of the protocol's", async () => {
  const { match, events } = await join();
  match.issue('shoot', { angle: 7, assist: false });
  await vi.advanceTimersByTimeAsync(100);
  expect(events).toMatchObject([
    { kind: 'started' },
    { kind: 'verdict', verdict: 'onTime', command: { type: 'shoot', args: { angle: 7, assist: false } } },
  ]);
  expect(match.rtt).toBeCloseTo(10);
});

test('a connection that is dead but looks open is replaced, and the waiting command gets its verdict', async () => {
  const { match, wire, events } = await join();
  wire.deadUpTo = 1;
  match.issue('ability', {});
  await vi.advanceTimersByTimeAsync(9000);
  expect([wire.opened, match.status]).toEqual([1, { quality: 'unplayable', cause: 'relay silent' }]);
  await vi.advanceTimersByTimeAsync(8000);
  expect([wire.opened, events.at(-1).verdict]).toEqual([2, 'deferred']);
});

test('a relay that stays silent ends the match once patience runs out', async () => {
  const { match, wire, worker, outcome } = await join({ patience: 25_000 });
  wire.deadUpTo = Number.POSITIVE_INFINITY;
  await vi.advanceTimersByTimeAsync(24_000);
  expect(await outcome()).toBe('playing');
  await vi.advanceTimersByTimeAsync(2000);
  expect((await outcome()).message).toBe('the relay has been silent for 25 s');
  expect([wire.opened, worker.terminate.mock.calls.length, match.issue('ability', {})]).toEqual([3, 1, false]);
});

test('a refusal on reconnecting ends the match at once', async () => {
  const { wire, outcome } = await join();
  wire.refuses = true;
  wire.listener.onLost();
  await vi.advanceTimersByTimeAsync(500);
  expect((await outcome()).message).toBe('the match is over');
});

test('players who lose their connections together come back at different times', async () => {
  const random = vi.spyOn(Math, 'random');
  const players = [await join(), await join()];
  random.mockReturnValueOnce(0).mockReturnValueOnce(0.99);
  for (const { wire } of players) wire.listener.onLost();
  random.mockRestore();
  const openedAfter = (time) => vi.advanceTimersByTimeAsync(time).then(() => players.map(({ wire }) => wire.opened));
  expect(await openedAfter(250)).toEqual([2, 1]);
  expect(await openedAfter(150)).toEqual([2, 2]);
});

test('a Worker that never answers is an error, and no endless wait', async () => {
  const { outcome } = await join({ workerLoads: false });
  await vi.advanceTimersByTimeAsync(30_000);
  expect((await outcome()).message).toMatch(/Worker has been silent for 30 s.* call hostSimulator/);
});
