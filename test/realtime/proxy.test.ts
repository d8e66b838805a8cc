import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { max, median, min, range } from 'd3-array';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { lossBeyondChance, startProxy } from '../../netem/index.ts';
import { planOf } from '../../netem/link.fixture.ts';
import { epochNow, HOST, tcpClient, tcpServer, tcpSocket, udpClient, udpEcho } from '../e2e/proxy.fixture.ts';

const transports = { udp: { serve: udpEcho, dial: udpClient }, tcp: { serve: tcpServer, dial: tcpClient } };

async function proxyTo(port, protocol, network, options) {
  const plan = planOf(network, options);
  const proxy = await startProxy({ protocol, listen: { host: HOST, port: 0 }, to: { host: HOST, port }, plan });
  onTestFinished(() => proxy.close());
  return proxy;
}

async function begin(proxy) {
  await proxy.impair();
  await proxy.start(epochNow());
  return proxy;
}

async function echoThrough(protocol, network, options) {
  const server = await transports[protocol].serve();
  const proxy = await begin(await proxyTo(server.port, protocol, network, options));
  return { server, proxy, client: await transports[protocol].dial(proxy.port) };
}

const untilEchoed = (client, count) => vi.waitFor(() => expect(client.echoes).toHaveLength(count), 20_000);
const roundTrips = (client) => client.echoes.map((echo) => echo.roundTrip);
const ids = (client) => client.echoes.map((echo) => echo.id);

async function sendPaced(client, count, perSecond) {
  const start = performance.now();
  for (let id = 0; id < count; id++) {
    const wait = start + (id * 1000) / perSecond - performance.now();
    if (wait > 0 || id % 20 === 0) await sleep(Math.max(0, wait));
    client.send(id);
  }
}

describe.each(['udp', 'tcp'])('a %s proxy', (protocol) => {
  test('delays 100 messages at once in order, and none by less than the round trip', async () => {
    const { client } = await echoThrough(protocol, { rtt: '100ms' });
    for (const id of range(100)) client.send(id);
    await untilEchoed(client, 100);
    expect(ids(client)).toEqual(range(100));
    expect(min(roundTrips(client))).toBeGreaterThanOrEqual(100);
    // Delays that added up would put the last a hundred times as far off as the first.
    expect(max(roundTrips(client))).toBeLessThan(20 * min(roundTrips(client)));
  });

  test('is perfect before it is impaired and after it is lifted', async () => {
    const server = await transports[protocol].serve();
    const proxy = await proxyTo(server.port, protocol, { loss: '100%' });
    const client = await transports[protocol].dial(proxy.port);
    client.send(0);
    await untilEchoed(client, 1);
    await begin(proxy);
    client.send(1);
    await vi.waitFor(async () => expect((await proxy.achieved()).up.lost).toBe(1), 20_000);
    expect(ids(client)).toEqual([0]);
    await proxy.lift();
    client.send(2);
    await vi.waitFor(() => expect(ids(client)).toEqual(protocol === 'tcp' ? [0, 1, 2] : [0, 2]), 20_000);
  });

  test('keeps several clients apart', async () => {
    const { proxy, client } = await echoThrough(protocol, { rtt: '10ms' });
    const other = await transports[protocol].dial(proxy.port);
    client.send(1);
    other.send(2);
    await Promise.all([untilEchoed(client, 1), untilEchoed(other, 1)]);
    expect([ids(client), ids(other)]).toEqual([[1], [2]]);
  });

  test('reports a port that is taken, and frees its own when closed', async () => {
    const { proxy, server } = await echoThrough(protocol, undefined);
    const to = { host: HOST, port: server.port };
    const options = { protocol, listen: { host: HOST, port: proxy.port }, to, plan: planOf(undefined) };
    await expect(startProxy(options)).rejects.toMatchObject({ code: 'EADDRINUSE' });
    await proxy.close();
    await expect(proxy.achieved()).rejects.toThrow('closed');
    await (await startProxy(options)).close();
  });
});

describe('a UDP proxy', () => {
  test('drops nothing of 2,000 packets a second delayed by a second', async () => {
    const { client, proxy } = await echoThrough('udp', { up: 'delay 1s' });
    await sendPaced(client, 3000, 2000);
    await untilEchoed(client, 3000);
    expect((await proxy.achieved()).up).toMatchObject({ sent: 3000, lost: 0, overflow: 0, deliveredBytes: 48_000 });
  });

  test('loses what it says it lost, and reads the delay from its clock', async () => {
    const { client, proxy } = await echoThrough('udp', { up: 'delay 20ms loss 20%', down: 'delay 5ms' });
    await sendPaced(client, 500, 1000);
    await vi.waitFor(async () => expect((await proxy.achieved()).up.sent).toBe(500), 20_000);
    await untilEchoed(client, 500 - (await proxy.achieved()).up.lost);
    const { up, down, backEnd } = await proxy.achieved();
    expect(backEnd).toBe('proxy');
    expect(up.expectedLost).toBeCloseTo(100);
    expect(lossBeyondChance(up)).toBe(false);
    expect(down.deliveredPackets).toBe(client.echoes.length);
    expect(up.delay.expectedP50).toBeCloseTo(20);
    expect(up.delay.achievedP50).toBeGreaterThan(up.delay.expectedP50);
    expect(up.lateness.p50).toBeGreaterThan(0);
  });

  test("keeps time while the caller's thread is blocked", async () => {
    const { client, proxy, server } = await echoThrough('udp', { up: 'delay 200ms' });
    client.send(0);
    await vi.waitFor(async () => expect((await proxy.achieved()).up.sent).toBe(1), { interval: 1, timeout: 20_000 });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    await untilEchoed(client, 1);
    expect(server.peers.size).toBe(1);
    // Had it waited for this thread, it would have been late by the rest of the block.
    expect((await proxy.achieved()).up.lateness.max).toBeLessThan(1200 - 200);
  });

  test('follows an event from the origin that it is given', async () => {
    const server = await udpEcho();
    const proxy = await proxyTo(server.port, 'udp', undefined, { events: [[60_000, 120_000, { rtt: '300ms' }]] });
    const client = await udpClient(proxy.port);
    await proxy.impair();
    await proxy.start(epochNow() - 60_000);
    client.send(0);
    await untilEchoed(client, 1);
    expect(roundTrips(client)[0]).toBeGreaterThanOrEqual(300);
  });
});

describe('a TCP proxy', () => {
  test('turns 5% loss into stalls, and misses no message', async () => {
    const { client, proxy } = await echoThrough('tcp', { rtt: '60ms', loss: '5%' });
    await sendPaced(client, 120, 60);
    await untilEchoed(client, 120);
    expect(ids(client)).toEqual(range(120));
    expect((await proxy.achieved()).up.lost).toBeGreaterThan(0);
    expect(min(roundTrips(client))).toBeGreaterThanOrEqual(60);
    expect(max(roundTrips(client))).toBeGreaterThan(135);
    expect(median(roundTrips(client))).toBeLessThan(max(roundTrips(client)));
  });

  test('carries more than its window unchanged, and the end of the stream after it', async () => {
    const server = await tcpServer();
    const proxy = await begin(await proxyTo(server.port, 'tcp', { rtt: '20ms', jitter: '5ms', loss: '0.1%' }));
    const socket = await tcpSocket(proxy.port);
    const data = randomBytes(12 * 2 ** 20);
    socket.end(data);
    expect((await buffer(socket)).equals(data)).toBe(true);
  });

  test('stops reading while the link is dead', async () => {
    const server = await tcpServer();
    const proxy = await begin(await proxyTo(server.port, 'tcp', { loss: '100%' }));
    (await tcpSocket(proxy.port)).write(Buffer.alloc(64 * 2 ** 20));
    const segments = async () => (await proxy.achieved()).up.sent;
    await vi.waitFor(async () => expect(await segments()).toBeGreaterThan(2800), 20_000);
    await sleep(300);
    expect(await segments()).toBeLessThan(3500);
  });

  test('hangs up on the client when the server resets the connection', async () => {
    const server = await tcpServer((socket) => socket.once('data', () => socket.resetAndDestroy()));
    const proxy = await begin(await proxyTo(server.port, 'tcp', { rtt: '20ms' }));
    const socket = await tcpSocket(proxy.port);
    socket.resume().write('hello');
    await once(socket, 'close');
    expect(socket.bytesRead).toBe(0);
  });
});

test.each([
  ['open', [0]],
  ['blocked', []],
])('with a fallback, one link carries a stream beside datagrams, where UDP is %s', async (udp, datagramIds) => {
  const [to, fallback] = [await udpEcho(), await tcpServer()].map(({ port }) => ({ host: HOST, port }));
  const plan = planOf({ rtt: '40ms', udp });
  const proxy = await startProxy({ protocol: 'udp', listen: { host: HOST, port: 0 }, to, fallback, plan });
  onTestFinished(() => proxy.close());
  const [datagrams, stream] = [await udpClient(proxy.port), await tcpClient(proxy.fallbackPort)];
  // While the link is still perfect.
  datagrams.send(0);
  await untilEchoed(datagrams, datagramIds.length);
  await begin(proxy);
  stream.send(1);
  await untilEchoed(stream, 1);
  expect(ids(datagrams)).toEqual(datagramIds);
  expect(roundTrips(stream)[0]).toBeGreaterThan(39);
  expect((await proxy.achieved()).up.deliveredPackets).toBe(1 + datagramIds.length);
});
