import type { RequestListener } from 'node:http';
import type { Socket } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { MAX_PACKET_BYTES } from '../../engine/internal.ts';
import { Connection, type TransportContext } from '../connection.ts';
import type { Address, Certificate } from '../options.ts';
import { binaryFrame } from './frame.ts';
import { type Listener, listenHttp } from './http-port.ts';

/** How long a peer has to take its last packets and answer the closing handshake, in ms. */
const CLOSING_TIME = 1000;

/** The players' TCP port: WebSocket at `/play`, and `onRequest` for plain HTTP. */
export async function listenWebSocket(
  address: Address,
  tls: Certificate | undefined,
  context: TransportContext,
  onRequest: RequestListener,
): Promise<Listener> {
  const { waitingRoom, limits, logger } = context;
  const http = await listenHttp(address, tls, onRequest);
  const sockets = new Set<Socket>();
  http.server.on('connection', (socket: Socket) => {
    const peer = peerOf(socket);
    sockets.add(socket);
    waitingRoom.enter(peer, limits.helloTime, () => socket.destroy());
    socket.once('close', () => {
      sockets.delete(socket);
      waitingRoom.leave(peer);
    });
  });
  // Pings go unanswered: their pongs would pile up for a peer that does not read.
  const options = { path: '/play', maxPayload: MAX_PACKET_BYTES, clientTracking: false, autoPong: false };
  new WebSocketServer({ server: http.server, ...options })
    .on('connection', (websocket, request) => accept(websocket, request.socket, context))
    .on('error', (error) => logger.error({ err: error }, 'the WebSocket port failed to accept'));
  const close = async (): Promise<void> => {
    const closed = http.close();
    const deadline = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, CLOSING_TIME);
    await closed;
    clearTimeout(deadline);
  };
  return { address: http.address, close };
}

/** The same for a TCP socket and for the TLS socket on top of it. */
function peerOf(socket: Socket): string {
  return `${socket.remoteAddress} ${socket.remotePort}`;
}

function accept(websocket: WebSocket, socket: Socket, context: TransportContext): void {
  const connection = new Connection(
    {
      send(bytes) {
        if (websocket.readyState === websocket.OPEN) socket.write(binaryFrame(bytes));
        return socket.writableLength;
      },
      close(abruptly) {
        if (abruptly) return websocket.terminate();
        websocket.close();
        const deadline = setTimeout(() => websocket.terminate(), CLOSING_TIME).unref();
        websocket.once('close', () => clearTimeout(deadline));
      },
      onSeated: () => context.waitingRoom.leave(peerOf(socket)),
    },
    context,
  );
  const abandon = (): void => connection.close(undefined, true);
  websocket.on('message', (data) => connection.receive(data as Buffer));
  websocket.on('close', abandon).on('error', abandon);
}
