import { createSocket } from 'node:dgram';
import { on, once } from 'node:events';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { Endpoints } from './endpoints.ts';
import { DatagramGateway } from './gateway.ts';
import { decode, decodeAddress, encode, encodeAddress, FIELD, KIND, METHOD, pair, word } from './stun.ts';

const host = '127.0.0.1';

async function socket() {
  const own = createSocket('udp4');
  onTestFinished(() => own.close());
  await once(own.bind(0, host), 'listening');
  const packets = on(own, 'message');
  return {
    address: { host, port: own.address().port },
    send: (data, to) => new Promise((resolve) => own.send(data, to.port, to.host, resolve)),
    next: async () => (await packets.next()).value[0],
    echo: () => own.on('message', (data, from) => own.send(data, from.port, from.address)),
  };
}

/** A page's socket, before the gateway of its player. */
async function page(endpoints) {
  const failures = [];
  const gateway = new DatagramGateway(endpoints, (what) => failures.push(what));
  onTestFinished(() => gateway.close());
  const [to, own] = await Promise.all([gateway.listen(host), socket()]);
  const send = (packet) => own.send(packet, to);
  const tell = (type, fields = []) =>
    send(encode({ type, id: Buffer.alloc(12), fields: new Map(fields) }, Buffer.from('any key')));
  const ask = (method, fields) => tell(method, fields).then(own.next).then(decode);
  const allocate = async () => decodeAddress((await ask(METHOD.allocate)).fields.get(FIELD.relayed));
  const sendTo = (peer, text) =>
    tell(METHOD.send + KIND.indication, [
      [FIELD.peer, encodeAddress(peer)],
      [FIELD.data, Buffer.from(text)],
    ]);
  const hear = async () => {
    const { fields } = decode(await own.next());
    return { from: decodeAddress(fields.get(FIELD.peer)), text: String(fields.get(FIELD.data)) };
  };
  return { gateway, failures, send, next: own.next, ask, allocate, sendTo, hear };
}

it('passes packets between two pages, on a channel once there is one, and counts them', async () => {
  const endpoints = new Endpoints(async () => []);
  const [one, other] = [await page(endpoints), await page(endpoints)];
  const [first, second] = [await one.allocate(), await other.allocate()];
  expect(await one.allocate()).toEqual(first);
  await one.sendTo(second, 'hello');
  expect(await other.hear()).toEqual({ from: first, text: 'hello' });

  await one.ask(METHOD.bindChannel, [
    [FIELD.channel, pair(0x4001, 0)],
    [FIELD.peer, encodeAddress(second)],
  ]);
  const before = one.gateway.bytes();
  await one.send(Buffer.concat([pair(0x4001, 2), Buffer.from('up\0\0')]));
  expect(await other.hear()).toEqual({ from: first, text: 'up' });
  await other.sendTo(first, 'down!');
  expect(await one.next()).toEqual(Buffer.concat([pair(0x4001, 5), Buffer.from('down!')]));
  expect(one.gateway.bytes()).toEqual({ up: before.up + 8, down: before.down + 9 });

  await one.ask(METHOD.refresh, [[FIELD.lifetime, word(0)]]);
  expect((await one.ask(METHOD.permit)).type).toBe(METHOD.permit + KIND.error);
  expect(await one.allocate()).not.toEqual(first);
});

it("exchanges packets with the server's socket, by the name that the page knows, and with no other", async () => {
  const [server, stranger] = [await socket(), await socket()];
  server.echo();
  const { allocate, sendTo, hear } = await page(new Endpoints(async () => [{ ...server.address, host: '0.0.0.0' }]));
  const relay = await allocate();
  await sendTo(stranger.address, 'out');
  await stranger.send('in', relay);
  const named = { ...server.address, host: '127.0.0.2' };
  await sendTo(named, 'ping');
  expect(await hear()).toEqual({ from: named, text: 'ping' });
  await server.send('last', stranger.address);
  expect(String(await stranger.next())).toBe('last');
});

it.each([
  ['127.0.0.1', '127.0.0.1', '127.0.0.1'],
  ['127.0.0.1', '::', '127.0.0.1'],
  ['localhost', '::1', '::1'],
  ['127.0.0.2', '127.0.0.1', undefined],
  ['203.0.113.1', '0.0.0.0', undefined],
])('finds %s, with the server bound to %s, at %s', async (named, bound, found) => {
  const endpoints = new Endpoints(async () => [{ host: bound, port: 5000 }]);
  expect((await endpoints.serverAt({ host: named, port: 5000 }))?.host).toBe(found);
  expect(await endpoints.serverAt({ host: named, port: 5001 })).toBeNull();
});

it("holds QUIC's packets until it knows their server, and refuses a port that is not the game's", async () => {
  const [server, stranger] = [await socket(), await socket()];
  server.echo();
  const { gateway, failures, send, next } = await page(new Endpoints(async () => [server.address]));
  const packets = [Buffer.of(0xc0, 1), Buffer.of(0x40, 2)];
  for (const packet of packets) await send(packet);
  await gateway.leadQuicTo(stranger.address);
  expect(failures).toEqual([expect.stringContaining(`WebTransport to ${host}:${stranger.address.port}`)]);
  await gateway.leadQuicTo(server.address);
  expect([await next(), await next()]).toEqual(packets);
});

it('serves on after broken packets', async () => {
  const { allocate, send, ask, failures } = await page(new Endpoints(async () => []));
  await allocate();
  const bytes = fc.uint8Array({ maxLength: 12 }).map(Buffer.from);
  const fields = fc.array(fc.tuple(fc.constantFrom(...Object.values(FIELD)), bytes));
  for (const [own, cut] of fc.sample(fc.tuple(fields, fc.nat(60)), { seed: 1, numRuns: 40 })) {
    const packet = encode({ type: METHOD.send + KIND.indication, id: Buffer.alloc(12), fields: new Map(own) });
    await send(packet);
    await send(packet.subarray(0, cut % packet.length));
    expect((await ask(METHOD.bindChannel, own.slice(0, 1))).type).toBe(METHOD.bindChannel + KIND.error);
  }
  expect(failures).toEqual([]);
});
