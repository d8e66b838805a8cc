import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

export const HOST = '127.0.0.1';
export const epochNow = () => performance.timeOrigin + performance.now();

async function udpSocket() {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 4 * 2 ** 20 });
  onTestFinished(() => void socket.close());
  await once(socket.bind(0, HOST), 'listening');
  return socket;
}

export async function udpEcho() {
  const socket = await udpSocket();
  const peers = new Set();
  socket.on('message', (data, from) => {
    peers.add(from.port);
    socket.send(data, from.port, from.address);
  });
  return { port: socket.address().port, peers };
}

/** Sends numbered, timed datagrams, and collects their echoes. */
export async function udpClient(port) {
  const socket = await udpSocket();
  const echoes = [];
  socket.on('message', (data) => {
    echoes.push({ id: data.readDoubleLE(0), roundTrip: performance.now() - data.readDoubleLE(8) });
  });
  return { echoes, send: (id) => socket.send(Buffer.from(Float64Array.of(id, performance.now()).buffer), port, HOST) };
}

export async function tcpServer(serve = (socket) => socket.pipe(socket)) {
  const sockets = [];
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    sockets.push(socket.on('error', () => {}));
    serve(socket);
  });
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, HOST), 'listening');
  return { port: server.address().port };
}

export async function tcpSocket(port) {
  const socket = connect({ port, host: HOST, noDelay: true }).on('error', () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  return socket;
}

/** As `udpClient`, on a stream. */
export async function tcpClient(port) {
  const socket = await tcpSocket(port);
  const echoes = [];
  socket.on('readable', () => {
    for (let data = socket.read(16); data?.length === 16; data = socket.read(16)) {
      echoes.push({ id: data.readDoubleLE(0), roundTrip: performance.now() - data.readDoubleLE(8) });
    }
  });
  return { echoes, send: (id) => socket.write(Buffer.from(Float64Array.of(id, performance.now()).buffer)) };
}
