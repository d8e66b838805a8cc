import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../clients/node/index.ts';
import { openRelay, tally, until, watchedMatch } from './relay/relay.fixture.ts';

test('a token that no relay would take is refused at once, with the cause', async () => {
  const { addresses } = await openRelay();
  const connecting = connect(tally, { relay: addresses, token: 'a'.repeat(1200), transport: 'websocket' });
  await expect(connecting).rejects.toThrow('the token has 1200 characters, and a relay takes at most 256');
});

test('a player who has left is refused, and one who has closed comes back', async () => {
  const { control, addresses } = await openRelay();
  const { tokens } = await watchedMatch(control, { players: 3 });
  const join = (token) => connect(tally, { relay: addresses, token });
  const [leaver, closer, stayer] = await Promise.all(tokens.map(join));
  await until(() => expect(leaver.issue('add', { amount: 1 })).toBe(true));
  leaver.leave();
  closer.close();
  expect(await Promise.all([leaver.ended, closer.ended])).toEqual([null, null]);
  await expect(join(tokens[0])).rejects.toThrow('the player has left the match for good');
  const returned = await join(tokens[1]);
  expect(returned.player).toBe(1);
  for (const match of [returned, stayer]) match.close();
});

test('with auto, a player whose datagrams vanish plays over WebSocket, and the other over WebRTC', async () => {
  const { control, addresses } = await openRelay();
  const firewall = createSocket('udp4');
  await once(firewall.bind(0, '127.0.0.1'), 'listening');
  const { tokens } = await watchedMatch(control);
  const relays = [{ ...addresses, webrtc: { host: '127.0.0.1', port: firewall.address().port } }, addresses];
  const players = await Promise.all(
    relays.map((relay, player) => connect(tally, { relay, token: tokens[player], transport: 'auto' })),
  );
  onTestFinished(() => [firewall, ...players].map((part) => part.close()));
  await until(() => expect(players.map((match) => match.issue('add', { amount: 1 }))).toEqual([true, true]));
  await until(() => expect(players.map(({ transport }) => transport)).toEqual(['websocket', 'webrtc']));
});
