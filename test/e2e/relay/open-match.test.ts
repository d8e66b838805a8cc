import { status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { connect, spectate } from '../../../clients/node/index.ts';
import { NoRoomError } from '../../../relay/index.ts';
import { openRelay, tally, until, watchedMatch } from './relay.fixture.ts';

test('a matchmaker fills an empty seat, refills one that was left, and lets a spectator in', async () => {
  const { relay, control, addresses } = await openRelay();
  const match = await watchedMatch(control, { timeout: 300 }, { emptySeats: [1], maxSpectators: 1 });
  const opened = [];
  onTestFinished(() => opened.map((end) => end.close()));
  const enter = async (how, token, transport) =>
    opened[opened.push(await how(tally, { relay: addresses, token, transport })) - 1];
  const total = (end) => end.frame().state.total;
  expect(match.tokens[1]).toBe('');
  await expect(enter(connect, '')).rejects.toThrow('the token is unknown');

  const first = await enter(connect, match.tokens[0]);
  await until(() => expect(first.issue('add', { amount: 7 })).toBe(true));
  const ticket = await control.admitPlayer(match.id);
  expect(ticket.player).toBe(1);
  await expect(control.admitPlayer(match.id)).rejects.toMatchObject({ code: status.FAILED_PRECONDITION });
  await expect(control.admitPlayer(match.id, 2)).rejects.toMatchObject({ code: status.INVALID_ARGUMENT });
  await expect(enter(spectate, ticket.token)).rejects.toThrow('call connect');
  const second = await enter(connect, ticket.token, 'websocket');
  await until(() => expect(second.issue('add', { amount: 9 })).toBe(true));
  second.leave();
  expect(await second.ended).toBeNull();

  const third = await enter(connect, relay.admitPlayer(match.id).token);
  const { token } = await control.admitSpectator(match.id);
  expect(() => relay.admitSpectator(match.id)).toThrow(NoRoomError);
  await expect(enter(connect, token)).rejects.toThrow('call spectate');
  const spectator = await enter(spectate, token, 'webrtc');
  await expect(enter(connect, ticket.token)).rejects.toThrow('the token is unknown');
  await until(() =>
    expect([third, spectator].map((end) => [end.status.cause !== 'catching up', total(end)])).toEqual(
      [0, 1].map(() => [true, total(first)]),
    ),
  );
  expect([third.player, spectator.frame().player]).toEqual([1, undefined]);

  for (const player of [first, third]) player.leave();
  expect(await Promise.all([first, third, spectator].map(({ ended }) => ended))).toEqual([null, null, null]);
  expect((await match.outcome).reason).toBe('finished');
  expect(match.ofKind('desync')).toEqual([]);
  await expect(control.admitSpectator(match.id)).rejects.toMatchObject({ code: status.FAILED_PRECONDITION });
});

test.each([
  [{ emptySeats: [0, 1] }, 'must leave a player'],
  [{ emptySeats: [2] }, 'from 0 to 1, not 2'],
  [{ spectatorDelay: 600_001 }, 'spectatorDelay must be'],
])('the request %j is refused', async (request, reason) => {
  const { control } = await openRelay();
  await expect(watchedMatch(control, {}, request)).rejects.toThrow(reason);
});
