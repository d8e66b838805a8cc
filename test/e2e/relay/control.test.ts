import { status } from '@grpc/grpc-js';
import { expect, it, onTestFinished } from 'vitest';
import { matchRules, matchSettings } from '../../../engine/internal.ts';
import { RelayControl, startRelay } from '../../../relay/index.ts';
import { bot, openRelay, scraped, tally, until, watchedMatch } from './relay.fixture.ts';

it('forwards a match from its rules alone, with no game loaded', async () => {
  const { control, addresses } = await openRelay({ games: [] });
  const settings = matchSettings({ endStep: 30, startLead: 0, timeout: 500 });
  const before = Date.now();
  const match = await watchedMatch(control, settings, { game: undefined, rules: matchRules(tally, settings) });
  await Promise.all(match.tokens.map((token) => bot(addresses, 'udp', token)));
  const { traffic } = await match.outcome;

  expect(match.events.slice(0, 3).map(({ kind }) => kind)).toEqual(['connected', 'connected', 'started']);
  const [{ at, origin }] = match.ofKind('started');
  expect(at).toBeGreaterThan(before - 100);
  expect(origin).toBeLessThan(Date.now());
  expect(match.ofKind('logged')[2].entry).toMatchObject({ index: 2, type: 2, payload: Uint8Array.of(0) });
  expect(match.ofKind('hashChecked').map(({ against, player }) => against + player)).toEqual([1, 1, 1]);
  expect(match.ofKind('ended')).toHaveLength(1);
  expect(await scraped(addresses, 'zerolag_bytes_total{direction="out"}')).toBe(
    traffic[0].bytesOut + traffic[1].bytesOut,
  );
  expect(await scraped(addresses, 'zerolag_matches_ended_total{reason="finished"}')).toBe(1);
  expect(await scraped(addresses, 'zerolag_event_loop_lag_seconds_count')).toBeGreaterThan(10);
});

it.each([
  [{}, /needs `rules` or `game`/],
  [{ game: 'chess' }, /no game "chess" \(it has: tally\)/],
  [{ game: 'tally', settings: { players: 0 } }, /players must be/],
  [{ game: 'tally', settings: { options: { long: 'x'.repeat(2000) } } }, /must fit a packet/],
  [{ game: 'tally', simulate: 10 }, /share from 0 to 1/],
  [{ rules: { commands: [] } }, /not from matchRules/],
])('refuses the request %j with its cause', async (request, message) => {
  const { control } = await openRelay();
  const refusal = { code: status.INVALID_ARGUMENT, details: expect.stringMatching(message) };
  await expect(control.createMatch(request)).rejects.toMatchObject(refusal);
});

it('refuses a match beyond its limit, and takes one again when there is room', async () => {
  const { control } = await openRelay({ limits: { matches: 1 } });
  const first = await watchedMatch(control);
  await expect(watchedMatch(control)).rejects.toMatchObject({ code: status.RESOURCE_EXHAUSTED });
  await control.endMatch(first.id);
  await control.endMatch(first.id);
  expect((await first.outcome).reason).toBe('ended');
  await expect(control.watchMatch(first.id, () => {})).rejects.toThrow('the match is over');
  expect((await watchedMatch(control)).tokens).toHaveLength(2);
});

it('does not open control to other hosts without a token', async () => {
  await expect(startRelay({ controlHost: '0.0.0.0' })).rejects.toThrow('needs a token');
});

it('wants its token for control and metrics, but not for health', async () => {
  const { control, addresses } = await openRelay({ controlToken: 'secret' });
  const { id } = await watchedMatch(control);
  for (const token of [undefined, 'guess']) {
    const stranger = new RelayControl(addresses.control, { token });
    onTestFinished(() => stranger.close());
    const calls = [stranger.createMatch({}), stranger.watchMatch(id, () => {}), stranger.traffic(id)];
    const answers = await Promise.allSettled([...calls, stranger.endMatch(id), stranger.stats()]);
    expect(answers.map(({ reason }) => reason?.code)).toEqual(Array(5).fill(status.UNAUTHENTICATED));
    expect(await stranger.health()).toBe(true);
  }
  const scrape = async (headers) =>
    (await fetch(`http://127.0.0.1:${addresses.metrics.port}/metrics`, { headers })).status;
  expect([await scrape({}), await scrape({ authorization: 'Bearer secret' })]).toEqual([401, 200]);
});

it('drains: it takes no new match, lets a running one finish, and then closes', async () => {
  const { relay, control, addresses } = await openRelay();
  const match = await watchedMatch(control, { players: 1, endStep: 60 });
  const player = await bot(addresses, 'websocket', match.tokens[0]);
  await until(() => expect(player.issued).not.toEqual([]));
  const drained = relay.drain(60_000);
  expect(await control.health()).toBe(false);
  await expect(watchedMatch(control)).rejects.toMatchObject({ code: status.UNAVAILABLE });
  await Promise.all([drained, player.ended]);
  expect((await match.outcome).reason).toBe('finished');
});

it('ends the matches that outlast a drain, and tells their players', async () => {
  const { relay, control, addresses } = await openRelay();
  const match = await watchedMatch(control, { players: 3 });
  const transports = ['udp', 'websocket', 'webrtc'];
  const players = await Promise.all(match.tokens.map((token, index) => bot(addresses, transports[index], token)));
  await until(() => expect(players[0].issued).not.toEqual([]));
  await relay.drain(100);
  expect((await match.outcome).reason).toBe('shutdown');
  for (const { ended } of players) await expect(ended).rejects.toThrow('the relay is shutting down');
});

it('frees its other ports when one is taken', async () => {
  const { addresses } = await openRelay();
  const free = await startRelay();
  await free.close();
  const ports = { udp: free.addresses.udp.port, websocket: addresses.websocket.port };
  await expect(startRelay({ ports })).rejects.toThrow('EADDRINUSE');
  await openRelay({ ports: { udp: ports.udp } });
});
