import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import type { Address } from '../../../../../../netem/index.ts';
import { deferred } from '../../../../../host/waiting.ts';
import type { Bytes } from '../../../foreign-record.ts';
import { hostAndPort } from './allocation.ts';
import type { Endpoints } from './endpoints.ts';
import { type Caller, TurnSession } from './turn.ts';

/** Room for a burst, as when a link comes back. The system may grant less. */
const RECEIVE_BUFFER = 4 * 2 ** 20;
/** The first packet of QUIC has this bit, which none of TURN has. */
const LONG_HEADER = 0x80;

interface Session {
  receive(packet: Buffer): Promise<void>;
  close(): void;
}

/** Passes one QUIC connection on as it is. Its packets wait until the server is known. */
function quicSession(caller: Caller, server: Promise<Address>): Session {
  let isOpen = true;
  let opened: Socket | undefined;
  const connected = server.then(async ({ host, port }) => {
    if (!isOpen) return;
    opened = createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER });
    opened.bind(0, isIPv6(host) ? '::1' : '127.0.0.1').connect(port, host);
    await once(opened, 'connect');
    opened.on('message', caller.reply).on('error', () => {});
  });
  return {
    async receive(packet) {
      await connected;
      if (isOpen) opened?.send(packet);
    },
    close() {
      isOpen = false;
      opened?.close();
    },
  };
}

/** The UDP port at the server's end of one player's link: a TURN server for WebRTC, and a way on for WebTransport. */
export class DatagramGateway {
  private readonly socket = createSocket({ type: 'udp4', recvBufferSize: RECEIVE_BUFFER });
  private readonly sessions = new Map<string, Session>();
  private readonly counted = { up: 0, down: 0 };
  private readonly quicServer = deferred<Address>();
  private isOpen = true;

  /** `fail` hears what the page did that cannot be carried, as the rest of a sentence about the page. */
  constructor(
    private readonly endpoints: Endpoints,
    private readonly fail: (what: string) => void,
  ) {
    this.socket.on('message', (packet, { address: host, port }) => {
      this.counted.up += packet.length;
      const session = this.sessions.get(hostAndPort({ host, port })) ?? this.admit({ host, port }, packet);
      session.receive(packet).catch((error: Error) => fail(`could not be served: ${error.message}`));
    });
  }

  async listen(host: string): Promise<Address> {
    await once(this.socket.bind(0, host), 'listening');
    this.socket.on('error', () => {});
    return { host, port: this.socket.address().port };
  }

  /** QUIC's packets do not say where the page meant them to go. */
  async leadQuicTo(named: Address): Promise<void> {
    const server = await this.endpoints.serverAt(named);
    if (server) this.quicServer.resolve(server);
    else this.refuse(`WebTransport to ${hostAndPort(named)}`);
  }

  /** So far, as UDP's payload: with the headers of TURN, DTLS and QUIC. */
  bytes(): Bytes {
    return { ...this.counted };
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.socket.close();
    for (const session of this.sessions.values()) session.close();
  }

  private admit(address: Address, first: Buffer): Session {
    const caller: Caller = {
      address,
      reply: (packet) => {
        if (!this.isOpen) return;
        this.counted.down += packet.length;
        this.socket.send(packet, address.port, address.host);
      },
      fail: (attempt) => this.refuse(attempt),
    };
    const session =
      first[0] & LONG_HEADER ? quicSession(caller, this.quicServer.promise) : new TurnSession(caller, this.endpoints);
    this.sessions.set(hostAndPort(address), session);
    return session;
  }

  private refuse(attempt: string): void {
    this.fail(`tried ${attempt}. It may reach only the other players, and UDP ports that \`game.server\` has opened`);
  }
}
