import { createSocket } from 'node:dgram';
import { connect } from 'node:net';
import type { Address } from '../../../../../netem/index.ts';
import type { Protocol } from '../../../../host/sockets.ts';
import { deferred, epochNow } from '../../../../host/waiting.ts';

/** In ms. */
const PAUSE = 100;
/** A message is the time at which it was sent. */
const MESSAGE_BYTES = 8;

interface Line {
  send(message: Buffer): void;
  close(): void;
}

/** Errors are ignored: the link closes at the end of the match, and the conductor has a deadline for the first answer. */
const DIAL: Record<Protocol, (link: Address, hear: (message: Buffer) => void) => Line> = {
  udp({ host, port }, hear) {
    const socket = createSocket('udp4', hear).on('error', () => {});
    return { send: (message) => socket.send(message, port, host), close: () => socket.close() };
  },
  tcp(link, hear) {
    const socket = connect({ ...link, noDelay: true }).on('error', () => {});
    socket.on('readable', () => {
      for (let message = socket.read(MESSAGE_BYTES); message; message = socket.read(MESSAGE_BYTES)) hear(message);
    });
    return { send: (message) => socket.write(message), close: () => socket.destroy() };
  },
};

/** Times round trips through a link. It must be the link's first caller, which is how the gateway knows it. */
export class Echo {
  readonly roundTrips: { at: number; rtt: number }[] = [];
  readonly answered: Promise<void>;
  readonly close: () => void;

  constructor(protocol: Protocol, link: Address) {
    const first = deferred();
    const waiting = new Map<string, number>();
    const line = DIAL[protocol](link, (message) => {
      // A link may repeat a datagram, or corrupt it.
      const key = message.toString('hex');
      const at = waiting.get(key);
      if (at === undefined) return;
      waiting.delete(key);
      this.roundTrips.push({ at, rtt: epochNow() - at });
      first.resolve();
    });
    const send = (): void => {
      const [message, at] = [Buffer.alloc(MESSAGE_BYTES), epochNow()];
      message.writeDoubleBE(at);
      waiting.set(message.toString('hex'), at);
      line.send(message);
    };
    send();
    const timer = setInterval(send, PAUSE);
    this.answered = first.promise;
    this.close = () => {
      clearInterval(timer);
      line.close();
    };
  }
}
