// A thread that sends evenly spaced datagrams, each holding the time at which it was sent.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { workerData } from 'node:worker_threads';
import { now } from './path.ts';

const { host, port, count, perSecond } = workerData as { host: string; port: number; count: number; perSecond: number };
const socket = createSocket('udp4');
socket.connect(port, host);
await once(socket, 'connect');

const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
const packet = Buffer.alloc(64);
const start = now();
for (let index = 0; index < count; index++) {
  Atomics.wait(neverSignalled, 0, 0, start + (index * 1000) / perSecond - now());
  packet.writeDoubleLE(now());
  await new Promise((resolve) => socket.send(packet, resolve));
}
socket.close();
