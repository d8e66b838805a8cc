import { createSocket, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { on, once } from 'node:events';
import type { Connection } from '../core/transport.ts';
import { endpointOf, type TransportOptions } from './transport.ts';

// The handshake is described in docs/relay.md.
const NOTICE = { cookie: 0x7e, closed: 0x7f } as const;
const COOKIE_BYTES = 8;
const NOTICE_BYTES = 1 + COOKIE_BYTES;
const KNOCK_PERIOD = 200;

export async function openUdp({ relay, signal, onPacket, onClose }: TransportOptions): Promise<Connection> {
  const { host, port } = endpointOf(relay, 'udp');
  const { address, family } = await lookup(host);
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  // On a datagram socket an error is one lost packet.
  socket.on('error', () => undefined);
  const cookie = await knock(socket, address, port, signal).catch((error) => {
    socket.close();
    throw error;
  });
  let isOpen = true;
  let isHeard = false;
  const close = (): void => {
    // What was just sent leaves on the next turn of the event loop.
    if (isOpen) setImmediate(() => socket.close());
    isOpen = false;
  };
  socket.on('message', (datagram) => {
    if (!isOpen) return;
    if (datagram[0] !== NOTICE.cookie && datagram[0] !== NOTICE.closed) {
      isHeard = true;
      onPacket(datagram);
    } else if (datagram[0] === NOTICE.closed ? cookie.equals(datagram.subarray(1)) : isHeard) {
      // A new cookie in mid-play means that this end's address has changed. Earlier, it answers a repeated knock.
      close();
      onClose();
    }
  });
  const send = (bytes: Uint8Array): void => {
    if (isOpen) socket.send(Buffer.concat([cookie, bytes]));
  };
  return { send, close };
}

async function knock(socket: Socket, address: string, port: number, signal: AbortSignal): Promise<Buffer> {
  socket.connect(port, address);
  await once(socket, 'connect', { signal });
  const ask = (): void => socket.send(new Uint8Array(NOTICE_BYTES));
  const repeating = setInterval(ask, KNOCK_PERIOD);
  try {
    ask();
    for await (const [datagram] of on(socket, 'message', { signal }) as AsyncIterable<[Buffer]>) {
      if (datagram.length === NOTICE_BYTES && datagram[0] === NOTICE.cookie) return datagram.subarray(1);
    }
    throw new Error('the socket closed');
  } finally {
    clearInterval(repeating);
  }
}
