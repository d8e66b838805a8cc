// A forwarder with no protocol: it looks up the sender's partner and passes bytes on. It uses its sockets as the relay
// does: datagrams skip the lookup of their address, and a WebSocket frame is written in one piece.
// A packet's first byte is how many copies to send, so that it sends as many packets as the real relay did.
// The next two are the sender's number; its partner's differs in the last bit.
import { createSocket, type RemoteInfo } from 'node:dgram';
import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { WebSocketServer } from 'ws';
import { binaryFrame } from '../../relay/transports/frame.ts';

let packets = 0;

async function forwardDatagrams(): Promise<number> {
  const peers: RemoteInfo[] = [];
  const socket = createSocket({
    type: 'udp4',
    recvBufferSize: 4 * 1024 * 1024,
    lookup: (destination, _, found) => found(null, destination, 4),
  });
  socket.on('message', (packet, sender) => {
    const from = packet.readUInt16LE(1);
    peers[from] = sender;
    const { port, address } = peers[from ^ 1] ?? sender;
    for (let copy = 0; copy < packet[0]; copy++) socket.send(packet, port, address);
    packets += 1 + packet[0];
  });
  await Promise.all([once(socket, 'listening'), socket.bind(0, '127.0.0.1')]);
  return socket.address().port;
}

async function forwardFrames(): Promise<number> {
  const peers: Socket[] = [];
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, clientTracking: false, autoPong: false });
  server.on('connection', (websocket, { socket }) =>
    websocket.on('message', (packet: Buffer) => {
      const from = packet.readUInt16LE(1);
      peers[from] = socket;
      for (let copy = 0; copy < packet[0]; copy++) (peers[from ^ 1] ?? socket).write(binaryFrame(packet));
      packets += 1 + packet[0];
    }),
  );
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

process.on('disconnect', () => process.exit());
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send?.({ cpuTime: (user + system) / 1000, packets });
});
process.send?.(await (process.argv[2] === 'udp' ? forwardDatagrams() : forwardFrames()));
