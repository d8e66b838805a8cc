import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { decodeRelayPacket, encodeClientUpdate, encodeHello, matchRules } from '../../../engine/internal.ts';
import { bareClient, bot, openRelay, scraped, tally, until, watchedMatch } from './relay.fixture.ts';

const ping = encodeClientUpdate({
  logCount: 0,
  ackMask: [],
  ping: { id: 1, resendDelay: 50 },
  hashes: [],
  commands: [],
});
const dropped = (addresses, reason) => scraped(addresses, `zerolag_connections_dropped_total{reason="${reason}"}`);

async function datagramSocket({ host, port }, from = {}) {
  const socket = createSocket('udp4');
  onTestFinished(() => void socket.close());
  await once(socket.bind({ address: host, port: 0, ...from }), 'listening');
  socket.connect(port, host);
  await once(socket, 'connect');
  const ask = async (...parts) => {
    socket.send(Buffer.concat(parts));
    return (await once(socket, 'message'))[0];
  };
  const knock = async () => (await ask(Buffer.alloc(9))).subarray(1);
  return { socket, ask, knock };
}

describe('UDP', () => {
  it('sends an unverified address no more than it got, and keeps nothing of it', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control);
    const hello = encodeHello(match.tokens[0], 0);
    const { socket, ask } = await datagramSocket(addresses.udp);
    const replies = [];
    socket.on('message', (reply) => replies.push(reply.length));
    for (let size = 0; size < 9; size++) socket.send(Buffer.alloc(size, 1));
    await ask(hello);
    await ask(Buffer.alloc(8), hello);
    await ask(Buffer.alloc(9));
    expect(await control.stats()).toMatchObject({ connections: 0, halfOpen: 0, packetsIn: 0 });
    expect(replies).toEqual([9, 9, 9]);
  });

  it("does not take one address's cookie from another", async () => {
    const { control, addresses } = await openRelay();
    const hello = encodeHello((await watchedMatch(control)).tokens[0], 0);
    const [owner, other] = [await datagramSocket(addresses.udp), await datagramSocket(addresses.udp)];
    const cookie = await owner.knock();
    expect(await other.ask(cookie, hello)).toHaveLength(9);
    expect((await owner.ask(cookie, hello)).length).toBeGreaterThan(100);
  });

  it('tells apart players who share a port number, whichever of them leaves', async () => {
    const { relay, addresses } = await openRelay();
    const players = [];
    for (const address of ['127.0.0.2', '127.0.0.3', '127.0.0.4']) {
      const player = await datagramSocket(addresses.udp, { address, port: players[0]?.socket.address().port ?? 0 });
      const [{ id, tokens }, cookie] = [relay.createMatch({ game: 'tally' }), await player.knock()];
      await player.ask(cookie, encodeHello(tokens[0], 0));
      players.push({ ...player, id, pings: async () => decodeRelayPacket(await player.ask(cookie, ping)).pong.id });
    }
    relay.endMatch(players[1].id);
    expect([await players[0].pings(), await players[2].pings()]).toEqual([1, 1]);
    relay.endMatch(players[2].id);
    expect(await players[0].pings()).toBe(1);
  });

  it('does not let an old hello take the seat back from a new connection', async () => {
    const { control, addresses } = await openRelay();
    const [token] = (await watchedMatch(control)).tokens;
    const old = await datagramSocket(addresses.udp);
    const cookie = await old.knock();
    await old.ask(cookie, encodeHello(token, 0));
    const current = await bareClient(addresses, 'udp', token);
    await current.greet();
    await old.ask(cookie, encodeHello(token, 0));
    current.send(ping);
    await until(() => expect(current.packets.at(-1).pong).toBeDefined());
    expect(await dropped(addresses, 'replaced')).toBe(1);
  });
});

describe('WebSocket', () => {
  it('closes the oldest half-open connections to let a player in', async () => {
    const { control, addresses } = await openRelay({ limits: { halfOpen: 4 } });
    const idle = [];
    for (let count = 0; count < 10; count++) {
      idle.push(connect(addresses.websocket).on('error', () => {}));
      await once(idle[count], 'connect');
    }
    await until(() => expect(idle.map((socket) => socket.destroyed).lastIndexOf(true)).toBe(5));
    const player = await bareClient(addresses, 'websocket', (await watchedMatch(control)).tokens[0]);
    expect(await player.greet()).toMatchObject({ kind: 'welcome' });
    expect((await control.stats()).halfOpen).toBe(3);
  });

  it('drops a player who does not read, and nobody else', async () => {
    const { control, addresses } = await openRelay({ limits: { bufferedBytes: 4096 } });
    // A hello earns a welcome, which long options make large enough to fill the kernel's buffers soon.
    const { tokens } = await watchedMatch(control, { commandRate: 100_000, options: { filler: 'x'.repeat(700) } });
    const other = await bareClient(addresses, 'websocket', tokens[1]);
    await other.greet();
    const deaf = new WebSocket(`ws://127.0.0.1:${addresses.websocket.port}/play`).on('error', () => {});
    onTestFinished(() => deaf.terminate());
    await once(deaf, 'open');
    deaf.pause();
    await until(async () => {
      for (let count = 0; count < 1000; count++) deaf.send(encodeHello(tokens[0], 0));
      expect(await dropped(addresses, 'slowReader')).toBe(1);
    });
    expect(other.isClosed).toBe(false);
    expect((await control.stats()).connections).toBe(1);
  });
});

describe('WebRTC offers', () => {
  const post = ({ websocket }, body) => fetch(`http://127.0.0.1:${websocket.port}/webrtc`, { method: 'POST', body });

  it('are refused with the cause, in a reply that any page may read', async () => {
    const { control, addresses } = await openRelay();
    const [token] = (await watchedMatch(control)).tokens;
    const bodies = [
      '{',
      JSON.stringify({ token: 'x', sdp: '' }),
      JSON.stringify({ token, sdp: 'x' }),
      'x'.repeat(20_000),
    ];
    const responses = await Promise.all(bodies.map((body) => post(addresses, body)));
    expect(responses.map(({ status }) => status)).toEqual([400, 403, 400, 413]);
    for (const { headers } of responses) expect(headers.get('access-control-allow-origin')).toBe('*');
    await until(async () => expect((await control.stats()).halfOpen).toBe(0));
  });

  it('are limited for each token', async () => {
    const { control, addresses } = await openRelay();
    const [token] = (await watchedMatch(control)).tokens;
    const offers = Array.from({ length: 40 }, () => post(addresses, JSON.stringify({ token, sdp: 'x' })));
    expect((await Promise.all(offers)).map(({ status }) => status)).toContain(429);
  });
});

describe('a match', () => {
  it('whose game throws ends alone', async () => {
    const { control, addresses } = await openRelay();
    const broken = await watchedMatch(control, { players: 1, options: { throwsAt: 5 } }, { simulate: 'always' });
    const sound = await watchedMatch(control, { players: 1, endStep: 60 }, { simulate: 'always' });
    const victim = await bareClient(addresses, 'udp', broken.tokens[0]);
    const { settings } = await victim.greet();
    const ready = matchRules(tally, settings).fingerprint;
    victim.send(encodeClientUpdate({ logCount: 0, ackMask: [], ready, hashes: [], commands: [] }));
    await bot(addresses, 'udp', sound.tokens[0]);
    expect(await broken.outcome).toMatchObject({ reason: 'failed', error: expect.stringMatching(/step 5.*has a bug/) });
    expect((await sound.outcome).reason).toBe('finished');
    expect(victim.packets.at(-1)).toEqual({ kind: 'rejection', reason: 'the match failed on the relay' });
  });

  it('that does not start is reaped, with its tokens', async () => {
    const { control, addresses } = await openRelay({ limits: { idleTime: 1000 } });
    const match = await watchedMatch(control);
    expect((await match.outcome).reason).toBe('idle');
    const late = await bareClient(addresses, 'websocket', match.tokens[0]);
    expect(await late.greet()).toMatchObject({ kind: 'rejection' });
  });

  it('whose players all vanish is reaped', async () => {
    const { control, addresses } = await openRelay();
    const match = await watchedMatch(control, { players: 1, silenceLimit: 1000 });
    const player = await bot(addresses, 'udp', match.tokens[0]);
    await until(() => expect(player.issued).not.toEqual([]));
    player.close();
    expect((await match.outcome).reason).toBe('finished');
    expect(match.ofKind('left')).toMatchObject([{ reason: 'silent' }]);
  });

  it('ends when its log passes the limit', async () => {
    const { control, addresses } = await openRelay({ limits: { logEntries: 5 } });
    const match = await watchedMatch(control, { players: 1 });
    await bot(addresses, 'udp', match.tokens[0]);
    expect(await match.outcome).toMatchObject({ reason: 'failed', error: 'the log passed the limit of 5 entries' });
  });
});
