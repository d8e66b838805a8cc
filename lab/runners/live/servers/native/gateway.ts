// The server's end of a native player's link. It counts the game's bytes, and passes them on from this machine, so that
// a server on loopback is reached from a hop too. Its first caller is the lab, which gets back what it sends.
import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, isIPv6, type Socket } from 'node:net';
import type { Address } from '../../../../../netem/index.ts';
import type { Protocol } from '../../../../host/sockets.ts';

export interface NativeGateway {
  readonly address: Address;
  /** So far, without the headers of UDP or TCP. */
  readonly bytes: { up: number; down: number };
  close(): void;
}

/** Room for a burst that comes while this process is not running. */
const RECEIVE_BUFFER = 4 * 2 ** 20;
const ignore = (): void => {};

const udpSocket = (host: string): UdpSocket =>
  createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER }).on('error', ignore);

async function udpGateway(host: string, server: Address): Promise<NativeGateway> {
  const bytes = { up: 0, down: 0 };
  const listener = udpSocket(host);
  const onward = new Map<number, UdpSocket>();
  let labPort: number | undefined;
  listener.on('message', (data, { address, port }) => {
    labPort ??= port;
    if (port === labPort) return listener.send(data, port, address);
    if (!onward.has(port)) {
      const socket = udpSocket(server.host).on('message', (answer, from) => {
        // Another player who was told this address would reach this one without crossing its own link.
        if (from.port !== server.port) return;
        bytes.down += answer.length;
        listener.send(answer, port, address);
      });
      onward.set(port, socket.bind(0, server.host));
    }
    bytes.up += data.length;
    onward.get(port)?.send(data, server.port, server.host);
  });
  await once(listener.bind(0, host), 'listening');
  const close = (): void => {
    for (const socket of [listener, ...onward.values()]) socket.close();
  };
  return { address: { host, port: listener.address().port }, bytes, close };
}

async function tcpGateway(host: string, server: Address): Promise<NativeGateway> {
  const bytes = { up: 0, down: 0 };
  const options = { noDelay: true, allowHalfOpen: true };
  const callers: Socket[] = [];
  const pass = (side: keyof typeof bytes, source: Socket, sink: Socket): void => {
    source.on('data', ({ length }) => {
      bytes[side] += length;
    });
    source.on('error', () => sink.destroy()).pipe(sink);
  };
  const listener = createServer(options, (caller) => {
    if (callers.push(caller) === 1) return void caller.on('error', ignore).pipe(caller);
    const onward = connect({ ...server, ...options });
    caller.on('close', () => onward.destroySoon());
    pass('up', caller, onward);
    pass('down', onward, caller);
  });
  await once(listener.listen(0, host), 'listening');
  const close = (): void => {
    listener.close();
    for (const caller of callers) caller.destroy();
  };
  return { address: { host, port: (listener.address() as AddressInfo).port }, bytes, close };
}

export function openGateway(protocol: Protocol, host: string, server: Address): Promise<NativeGateway> {
  return (protocol === 'udp' ? udpGateway : tcpGateway)(host, server);
}
