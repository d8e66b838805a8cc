import { createHmac, randomBytes } from 'node:crypto';
import { createSocket, type RemoteInfo, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { Budget } from '../budget.ts';
import { Connection, type TransportContext } from '../connection.ts';
import type { Address } from '../options.ts';
import type { Listener } from './http-port.ts';

/*
 * A client's datagram is a cookie and then a packet. The cookie is a keyed hash of its address, so only who can
 * receive there has it. A datagram with any other cookie is answered with the right one, never in more bytes than it
 * had, and leaves no state. The relay's datagrams are bare packets, or a notice: one of these bytes, then a cookie.
 */
const NOTICE = { cookie: 0x7e, closed: 0x7f } as const;
const COOKIE_BYTES = 8;
const NOTICE_BYTES = 1 + COOKIE_BYTES;
/** A cookie opens a connection in the period of this many ms in which it was made, and in the next. */
const COOKIE_PERIOD = 15_000;
const STRANGERS_PER_SECOND = 5000;
/** Holds a stall of the event loop without loss, where the system allows so much. */
const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;

interface Peer {
  readonly address: string;
  /** The cookie's two halves. A buffer would cost each datagram two more cache misses. */
  readonly low: number;
  readonly high: number;
  readonly connection: Connection;
  /** Another peer with the same port. */
  next: Peer | undefined;
}

export async function listenUdp({ host, port }: Address, context: TransportContext): Promise<Listener> {
  const { address, family } = await lookup(host);
  const socket = createSocket({
    type: family === 6 ? 'udp6' : 'udp4',
    recvBufferSize: RECEIVE_BUFFER_BYTES,
    // Every destination is an IP address, and the default would put each datagram off until the next tick.
    lookup: (destination, _, found) => found(null, destination, family),
  });
  await Promise.all([once(socket, 'listening'), socket.bind(port, address)]);
  const peers = new UdpPeers(socket, context);
  socket.on('message', (datagram, sender) => peers.receive(datagram, sender));
  socket.on('error', (error) => context.logger.warn({ err: error }, 'a datagram failed'));
  const close = async (): Promise<void> => {
    peers.close();
    await once(socket.close(), 'close');
  };
  return { address: { host, port: socket.address().port }, close };
}

class UdpPeers {
  private readonly secret = randomBytes(32);
  /** By port, which is a number and nearly unique, so that no key is built for each datagram. */
  private readonly peers = new Map<number, Peer>();
  /** Cookies of closed connections until they expire, so that an old hello cannot take the seat back. */
  private readonly spent = new Map<string, NodeJS.Timeout>();
  private readonly strangers = new Budget(STRANGERS_PER_SECOND, 1);

  constructor(
    private readonly socket: Socket,
    private readonly context: TransportContext,
  ) {}

  receive(datagram: Buffer, sender: RemoteInfo): void {
    if (datagram.length < NOTICE_BYTES || sender.port === 0) return;
    const peer = this.peerAt(sender);
    if (peer && hasCookieOf(peer, datagram)) peer.connection.receive(datagram.subarray(COOKIE_BYTES));
    else if (this.strangers.spend(performance.now())) this.meet(datagram, sender);
  }

  close(): void {
    for (const first of this.peers.values()) {
      for (let peer: Peer | undefined = first; peer; peer = peer.next) peer.connection.close();
    }
    for (const expiry of this.spent.values()) clearTimeout(expiry);
  }

  private peerAt({ address, port }: RemoteInfo): Peer | undefined {
    let peer = this.peers.get(port);
    while (peer && peer.address !== address) peer = peer.next;
    return peer;
  }

  private forget({ address, port }: RemoteInfo): void {
    const others = without(address, this.peers.get(port));
    if (others) this.peers.set(port, others);
    else this.peers.delete(port);
  }

  private meet(datagram: Buffer, sender: RemoteInfo): void {
    const period = Math.floor(performance.now() / COOKIE_PERIOD);
    const cookie = Buffer.from(datagram.subarray(0, COOKIE_BYTES));
    if (this.spent.has(cookie.toString('hex'))) {
      this.notify(NOTICE.closed, cookie, sender);
    } else if ([period, period - 1].some((made) => cookie.equals(this.cookieOf(sender, made, cookie)))) {
      this.peerAt(sender)?.connection.close();
      this.open(cookie, sender).receive(datagram.subarray(COOKIE_BYTES));
    } else {
      this.notify(NOTICE.cookie, this.cookieOf(sender, period, randomBytes(2)), sender);
    }
  }

  /** Two bytes of `salt`, so that one address can connect again at once, then six of the hash. */
  private cookieOf({ address, port }: RemoteInfo, period: number, salt: Buffer): Buffer {
    const hash = createHmac('sha256', this.secret)
      .update(`${address} ${port} ${period} ${salt[0]} ${salt[1]}`)
      .digest();
    return Buffer.concat([salt.subarray(0, 2), hash], COOKIE_BYTES);
  }

  private open(cookie: Buffer, sender: RemoteInfo): Connection {
    const { waitingRoom, limits } = this.context;
    let wasSeated = false;
    const connection = new Connection(
      {
        send: (bytes) => {
          // A small array lives inside V8's heap, and moving it out costs more than a copy to Buffer's pool.
          const datagram = Buffer.allocUnsafe(bytes.length);
          datagram.set(bytes);
          this.socket.send(datagram, sender.port, sender.address);
          return 0;
        },
        close: () => {
          this.forget(sender);
          waitingRoom.leave(connection);
          if (wasSeated) this.retire(cookie.toString('hex'));
          this.notify(NOTICE.closed, cookie, sender);
        },
        onSeated: () => {
          wasSeated = true;
          waitingRoom.leave(connection);
        },
      },
      this.context,
    );
    const [low, high] = [cookie.readInt32LE(0), cookie.readInt32LE(4)];
    this.peers.set(sender.port, { address: sender.address, low, high, connection, next: this.peers.get(sender.port) });
    waitingRoom.enter(connection, limits.helloTime, () => connection.close());
    return connection;
  }

  private retire(cookie: string): void {
    const expiry = setTimeout(() => this.spent.delete(cookie), 2 * COOKIE_PERIOD);
    this.spent.set(cookie, expiry);
  }

  private notify(notice: number, cookie: Buffer, { address, port }: RemoteInfo): void {
    this.socket.send(Buffer.from([notice, ...cookie]), port, address);
  }
}

function hasCookieOf({ low, high }: Peer, datagram: Buffer): boolean {
  return ((datagram.readInt32LE(0) ^ low) | (datagram.readInt32LE(4) ^ high)) === 0;
}

function without(address: string, first: Peer | undefined): Peer | undefined {
  if (first?.address === address) return first.next;
  for (let peer = first; peer; peer = peer.next) if (peer.next?.address === address) peer.next = peer.next.next;
  return first;
}
