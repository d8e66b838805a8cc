import { createSocket } from 'node:dgram';
import { on, once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cleanup } from '../../lab/host/cleanup.ts';
import { type Proxy as LinkProxy, resolveNetwork, startProxy } from '../../netem/index.ts';
import { checkBound } from '../engine/bound.ts';

const host = '127.0.0.1';
const BURST = 100;

interface Path {
  readonly proxy: LinkProxy;
  /** Sends this many messages of a byte each, and resolves when all have come back. */
  echo(count: number): Promise<void>;
}

/** A client and an echo, with a round trip of 100 ms between them. */
async function openPath(protocol: 'udp' | 'tcp', cleanup: Cleanup): Promise<Path> {
  const datagrams = createSocket('udp4', (data, from) => datagrams.send(data, from.port, host));
  const streams = createServer({ noDelay: true }, (socket) => socket.on('error', () => {}).pipe(socket));
  await Promise.all([datagrams.bind(0, host), streams.listen(0, host)].map((end) => once(end, 'listening')));
  const { port } = (protocol === 'udp' ? datagrams : streams).address() as { port: number };
  const base = resolveNetwork({ rtt: '100ms' }, { baseDir: '.' }).spec;
  const plan = { base, changes: [], seed: 1, traceShift: 0, measureFrom: 0, measureTo: Number.POSITIVE_INFINITY };
  const proxy = await startProxy({ protocol, listen: { host, port: 0 }, to: { host, port }, plan });
  await proxy.impair();
  await proxy.start(performance.timeOrigin + performance.now());
  const stream = protocol === 'tcp' ? connect({ host, port: proxy.port, noDelay: true }) : undefined;
  const sender = createSocket('udp4');
  cleanup.defer('the path', async () => {
    stream?.destroy();
    for (const end of [sender, datagrams, streams]) end.close();
    await proxy.close();
  });
  async function echo(count: number): Promise<void> {
    const replies = stream ? on(stream, 'data') : on(sender, 'message');
    for (let sent = 0; sent < count; sent++) stream ? stream.write('x') : sender.send('x', proxy.port, host);
    let received = 0;
    for await (const [data] of replies) {
      received += data.length;
      if (received === count) return;
    }
  }
  return { proxy, echo };
}

export function checkProxy(): Promise<void> {
  return Cleanup.after(async (cleanup) => {
    for (const protocol of ['udp', 'tcp'] as const) {
      const { echo } = await openPath(protocol, cleanup);
      const began = performance.now();
      await echo(BURST);
      checkBound(
        `ms for ${BURST} messages at once over ${protocol}, at 100 ms`,
        performance.now() - began,
        'at most',
        500,
      );
    }
    const { proxy, echo } = await openPath('udp', cleanup);
    const echoed = echo(1);
    while ((await proxy.achieved()).up.sent === 0) await sleep(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    await echoed;
    const lateness = (await proxy.achieved()).up.lateness?.max ?? Number.NaN;
    checkBound("ms that the proxy is late while its caller's thread is blocked", lateness, 'at most', 500);
  });
}
