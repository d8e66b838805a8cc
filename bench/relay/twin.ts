import { fork } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Line } from '../../lab/tools/load/generator/player.ts';
import type { Platform } from '../../lab/tools/load/generator/slot.ts';

export type BareTransport = 'udp' | 'websocket';

export interface Work {
  readonly cpuTime: number;
  readonly packets: number;
}

export interface Twin {
  /** The same platform, but that each packet for the relay also goes to the bare forwarder. */
  readonly platform: Platform;
  work(): Promise<Work>;
  close(): void;
}

/** A bare forwarder beside the relay. Both get the same packets at the same moments, so the host's noise hits both. */
export async function startTwin(transport: BareTransport, platform: Platform): Promise<Twin> {
  const child = fork(new URL('bare-forwarder.js', import.meta.url), [transport]);
  const [port] = (await once(child, 'message')) as [number];
  let players = 0;
  const connect: Platform['connect'] = async (token, onPacket, onClose) => {
    const player = players++;
    let owed = 0;
    let sent = 0;
    const bare = await openBare(transport, port);
    const count = (bytes: Uint8Array): void => {
      owed++;
      onPacket(bytes);
    };
    const real = await platform.connect(token, count, onClose);
    const send = (bytes: Uint8Array<ArrayBuffer>): void => {
      const copy = new Uint8Array(Math.max(3, bytes.length));
      copy.set([Math.min(owed, 255), player & 255, player >> 8]);
      owed -= copy[0];
      // Taking turns, since whoever is woken second finds a busier host.
      const isFirst = sent++ % 2 === 0;
      if (isFirst) bare.send(copy);
      real.send(bytes);
      if (!isFirst) bare.send(copy);
    };
    const close = (): void => {
      real.close();
      bare.close();
    };
    return { send, close };
  };
  const work = async (): Promise<Work> => {
    child.send('work');
    return (await once(child, 'message'))[0];
  };
  return { platform: { ...platform, connect }, work, close: () => child.kill() };
}

async function openBare(transport: BareTransport, port: number): Promise<Line> {
  if (transport === 'websocket') {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    await once(socket, 'open');
    return socket;
  }
  const socket = createSocket('udp4');
  socket.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  return socket;
}
