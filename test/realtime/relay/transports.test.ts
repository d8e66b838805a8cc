import { describe, expect, it } from 'vitest';
import { encodeClientUpdate, encodeHello, MAX_PACKET_BYTES } from '../../../engine/internal.ts';
import { bareClient, bot, openRelay, scraped, TRANSPORTS, until, watchedMatch } from '../../e2e/relay/relay.fixture.ts';

const ping = (id) =>
  encodeClientUpdate({ logCount: 0, ackMask: [], ping: { id, resendDelay: 50 }, hashes: [], commands: [] });

function expectConverged(match, players) {
  const checks = match.ofKind('hashChecked');
  expect(checks.length).toBeGreaterThan(3);
  expect(checks.filter((check) => !check.equal)).toEqual([]);
  const logged = match.ofKind('logged').map(({ entry }) => entry);
  expect(logged.map(({ index }) => index)).toEqual([...logged.keys()]);
  for (const [player, { issued }] of players.entries()) {
    const own = logged.filter((entry) => entry.player === player && entry.type > 1);
    expect(issued.length).toBeGreaterThan(5);
    expect(own.map(({ sequence }) => sequence).sort()).toEqual(issued.map(({ sequence }) => sequence).sort());
  }
}

describe.each(TRANSPORTS)('%s', (transport) => {
  it('plays a match to its end, with each command logged once and the hashes of the relay', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control, { endStep: 40 }, { simulate: 'always' });
    const players = await Promise.all(match.tokens.map((token) => bot(addresses, transport, token)));
    await Promise.all(players.map(({ ended }) => ended));
    const { reason, traffic } = await match.outcome;
    expect(reason).toBe('finished');
    expectConverged(match, players);
    expect(match.ofKind('hashChecked').every(({ against }) => against === null)).toBe(true);
    expect(await control.traffic(match.id)).toEqual(traffic);
    expect(await control.stats()).toMatchObject({ matches: 0, connections: 0, halfOpen: 0 });
  });

  it('keeps a player in the match across a new connection', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control, { endStep: 90 });
    const players = await Promise.all(match.tokens.map((token) => bot(addresses, transport, token)));
    await until(() => expect(players[0].issued.length).toBeGreaterThan(5));
    await players[0].reconnect();
    await Promise.all(players.map(({ ended }) => ended));
    await match.outcome;
    expectConverged(match, players);
    expect(match.ofKind('left').map(({ reason }) => reason)).toEqual(['quit', 'quit']);
  });

  it('delivers a burst as whole packets', async () => {
    const { control, addresses } = await openRelay();
    const client = await bareClient(addresses, transport, (await watchedMatch(control)).tokens[0]);
    await client.greet();
    const ids = [...Array(50).keys()];
    for (const id of ids) client.send(ping(id));
    await until(() => expect(new Set(client.packets.flatMap(({ pong }) => pong?.id ?? []))).toEqual(new Set(ids)));
  });

  it('takes the player from the token', async () => {
    const { control, addresses } = await openRelay();
    const { tokens } = await watchedMatch(control);
    const client = await bareClient(addresses, transport, tokens[1]);
    expect(await client.greet()).toMatchObject({ kind: 'welcome', player: 1 });
    client.packets.length = 0;
    expect(await client.greet(tokens[0])).toMatchObject({ kind: 'welcome', player: 1 });
  });

  it('refuses an unknown token, and says so', async () => {
    const { addresses } = await openRelay();
    const joining = bot(addresses, transport, 'not-a-token').then(({ ended }) => ended);
    await expect(joining).rejects.toThrow(/token is unknown/);
  });

  it('gives the seat to a later connection, and tells the earlier one', async () => {
    const { control, addresses } = await openRelay();
    const [token] = (await watchedMatch(control)).tokens;
    const earlier = await bareClient(addresses, transport, token);
    await earlier.greet();
    await (await bareClient(addresses, transport, token)).greet();
    await until(() => expect(earlier.isClosed).toBe(true));
    expect(earlier.packets.at(-1)).toEqual({ kind: 'rejection', reason: 'the player has connected from elsewhere' });
    expect((await control.stats()).connections).toBe(1);
  });

  it('tells its players when a match is ended', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control);
    const player = await bot(addresses, transport, match.tokens[0]);
    await until(() => expect(player.client.player).toBe(0));
    await control.endMatch(match.id);
    await expect(player.ended).rejects.toThrow('the match was ended');
  });

  it('closes a connection that never says hello', async () => {
    const { control, addresses } = await openRelay({ limits: { helloTime: 700 } });
    const client = await bareClient(addresses, transport, (await watchedMatch(control)).tokens[0]);
    client.send(ping(0));
    await until(() => expect(client.isClosed).toBe(true));
    expect(client.packets).toEqual([]);
  });

  it('logs nothing from an oversized packet, and goes on serving', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control);
    const client = await bareClient(addresses, transport, match.tokens[0]);
    await client.greet();
    const welcomes = client.packets.length;
    client.send(Buffer.concat([ping(7)], MAX_PACKET_BYTES + 1));
    expect(await (await bareClient(addresses, transport, match.tokens[1])).greet()).toMatchObject({ player: 1 });
    expect(client.packets.slice(welcomes).filter(({ kind }) => kind !== 'welcome')).toEqual([]);
  });

  it('drops a connection that floods', async () => {
    const { control, addresses } = await openRelay();
    const [token] = (await watchedMatch(control, { stepRate: 1, commandRate: 1 })).tokens;
    const client = await bareClient(addresses, transport, token);
    await client.greet();
    await until(() => {
      for (let count = 0; count < 100; count++) client.send(encodeHello(token, 0).subarray(0, 3));
      expect(client.isClosed).toBe(true);
    });
    expect(await scraped(addresses, 'zerolag_connections_dropped_total{reason="flood"}')).toBe(1);
  });
});

it('lets players of one match use different transports', async () => {
  const { control, addresses } = await openRelay();
  const match = await watchedMatch(control, { players: 3, endStep: 40 });
  const players = await Promise.all(match.tokens.map((token, index) => bot(addresses, TRANSPORTS[index], token)));
  await match.outcome;
  expectConverged(match, players);
});
