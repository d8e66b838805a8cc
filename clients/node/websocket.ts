import { once } from 'node:events';
import { WebSocket } from 'ws';
import { MAX_PACKET_BYTES } from '../../engine/internal.ts';
import type { Connection } from '../core/transport.ts';
import { authorityOf, type TransportOptions, urlOf } from './transport.ts';

export async function openWebSocket({ relay, signal, onPacket, onClose }: TransportOptions): Promise<Connection> {
  const options = { ca: authorityOf(relay), maxPayload: MAX_PACKET_BYTES, perMessageDeflate: false };
  const socket = new WebSocket(urlOf(relay, 'ws', '/play'), options);
  // `close` follows every error.
  socket.on('error', () => undefined);
  try {
    await once(socket, 'open', { signal });
  } catch (error) {
    socket.terminate();
    throw error;
  }
  socket.on('message', onPacket).on('close', onClose);
  return {
    send: (bytes) => socket.send(bytes),
    close: () => socket.off('message', onPacket).off('close', onClose).close(),
  };
}
