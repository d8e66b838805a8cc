import { createHmac, randomBytes } from 'node:crypto';
import { createSocket, type RemoteInfo, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { Budget } from '../budget.ts';
import { Connection, type Entrance } from '../connection.ts';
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
  readonly cookie: Buffer;
  readonly connection: Connection;
}

export async function listenUdp({ host, port }: Address, entrance: Entrance): Promise<Listener> {
  const socket = createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER_BYTES });
  await once(socket.bind(port, host), 'listening');
  const peers = new UdpPeers(socket, entrance);
  socket.on('message', (datagram, sender) => peers.receive(datagram, sender));
  socket.on('error', (error) => entrance.logger.warn({ err: error }, 'a datagram failed'));
  const close = async (): Promise<void> => {
    // Farewells leave on the next turn of the event loop.
    await new Promise(setImmediate);
    peers.close();
    await once(socket.close(), 'close');
  };
  return { address: { host, port: socket.address().port }, close };
}

class UdpPeers {
  private readonly secret = randomBytes(32);
  private readonly peers = new Map<string, Peer>();
  /** Cookies of closed connections until they expire, so that an old hello cannot take the seat back. */
  private readonly spent = new Map<string, NodeJS.Timeout>();
  private readonly strangers = new Budget(STRANGERS_PER_SECOND, 1);

  constructor(
    private readonly socket: Socket,
    private readonly entrance: Entrance,
  ) {}

  receive(datagram: Buffer, sender: RemoteInfo): void {
    if (datagram.length < NOTICE_BYTES || sender.port === 0) return;
    const key = `${sender.address} ${sender.port}`;
    const peer = this.peers.get(key);
    if (peer && startsWith(datagram, peer.cookie)) peer.connection.receive(datagram.subarray(COOKIE_BYTES));
    else if (this.strangers.spend(performance.now())) this.meet(datagram, sender, key);
  }

  close(): void {
    for (const peer of this.peers.values()) peer.connection.close();
    for (const expiry of this.spent.values()) clearTimeout(expiry);
  }

  private meet(datagram: Buffer, sender: RemoteInfo, key: string): void {
    const period = Math.floor(performance.now() / COOKIE_PERIOD);
    const cookie = Buffer.from(datagram.subarray(0, COOKIE_BYTES));
    if (this.spent.has(cookie.toString('hex'))) {
      this.notify(NOTICE.closed, cookie, sender);
    } else if ([period, period - 1].some((made) => cookie.equals(this.cookieOf(key, made, cookie)))) {
      this.peers.get(key)?.connection.close();
      this.open(cookie, sender, key).receive(datagram.subarray(COOKIE_BYTES));
    } else {
      this.notify(NOTICE.cookie, this.cookieOf(key, period, randomBytes(2)), sender);
    }
  }

  /** Two bytes of `salt`, so that one address can connect again at once, then six of the hash. */
  private cookieOf(key: string, period: number, salt: Buffer): Buffer {
    const hash = createHmac('sha256', this.secret).update(`${key} ${period} ${salt[0]} ${salt[1]}`).digest();
    return Buffer.concat([salt.subarray(0, 2), hash], COOKIE_BYTES);
  }

  private open(cookie: Buffer, sender: RemoteInfo, key: string): Connection {
    const { waitingRoom, limits } = this.entrance;
    let wasSeated = false;
    const connection = new Connection(
      {
        send: (bytes) => {
          this.socket.send(bytes, sender.port, sender.address);
          return 0;
        },
        close: () => {
          this.peers.delete(key);
          waitingRoom.leave(connection);
          if (wasSeated) this.retire(cookie.toString('hex'));
          this.notify(NOTICE.closed, cookie, sender);
        },
        onSeated: () => {
          wasSeated = true;
          waitingRoom.leave(connection);
        },
      },
      this.entrance,
    );
    this.peers.set(key, { cookie, connection });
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

function startsWith(datagram: Buffer, cookie: Buffer): boolean {
  let difference = 0;
  for (let index = 0; index < COOKIE_BYTES; index++) difference |= datagram[index] ^ cookie[index];
  return difference === 0;
}
