import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { Link } from '../model/link.ts';
import { SEGMENT_BYTES, Stream } from '../model/stream.ts';
import type { Wire } from '../model/wire.ts';
import type { Side } from '../spec.ts';
import { clock } from './clock.ts';
import { addressOf, type Delivered, type Forwarder, nothingDelivered, type ProxyOptions } from './forwarder.ts';
import type { Timetable } from './timetable.ts';

/** Stands for TCP's window: with this much under way, the proxy stops reading. */
const WINDOW_BYTES = 4 * 2 ** 20;

interface Held {
  due: number;
  sample: number;
  /** A segment, or the way the source ended. */
  content: Buffer | 'end' | 'reset';
  next: Held | null;
}

/** One direction of one connection. */
class Pipe {
  private readonly source: Socket;
  private readonly sink: Socket;
  private readonly wire: Wire;
  private readonly stream: Stream;
  private readonly delivered: Delivered[Side];
  private readonly timetable: Timetable;
  private first: Held | null = null;
  private last: Held | null = null;
  private heldBytes = 0;

  constructor(source: Socket, sink: Socket, wire: Wire, delivered: Delivered[Side], timetable: Timetable) {
    this.source = source;
    this.sink = sink;
    this.wire = wire;
    this.stream = new Stream(wire);
    this.delivered = delivered;
    this.timetable = timetable;
    source.on('data', (data) => this.hold(data));
    source.on('end', () => this.hold('end'));
    source.on('error', () => this.hold('reset'));
    sink.on('drain', () => this.regulate());
  }

  /** Passes on what is due by `time`. */
  release(time: number): void {
    if (!this.first || this.first.due > time) return;
    this.sink.cork();
    for (; this.first && this.first.due <= time; this.first = this.first.next) this.pass(this.first, time);
    this.sink.uncork();
    this.regulate();
    this.awaitFirst();
  }

  private hold(content: Held['content']): void {
    const now = clock();
    const idle = this.first === null;
    if (typeof content === 'string') this.append(now, content, 0);
    else {
      for (let at = 0; at < content.length; at += SEGMENT_BYTES) {
        const segment = content.subarray(at, at + SEGMENT_BYTES);
        this.append(now, segment, segment.length);
      }
    }
    this.regulate();
    if (idle) this.awaitFirst();
  }

  private append(now: number, content: Held['content'], bytes: number): void {
    const held = { due: this.stream.send(now, bytes)[0], sample: this.wire.sample, content, next: null };
    if (this.first && this.last) this.last.next = held;
    else this.first = held;
    this.last = held;
    this.heldBytes += bytes;
  }

  private pass({ content, sample, due }: Held, time: number): void {
    if (content === 'end') this.sink.end();
    else if (content === 'reset') this.sink.destroySoon();
    else {
      this.heldBytes -= content.length;
      if (!this.sink.writable) return;
      if (Number.isFinite(time)) this.wire.tally.left(sample, time - due);
      this.sink.write(content);
      this.delivered.deliveredPackets++;
      this.delivered.deliveredBytes += content.length;
    }
  }

  private awaitFirst(): void {
    if (this.first && Number.isFinite(this.first.due)) this.timetable.at(this.first.due, () => this.release(clock()));
  }

  private regulate(): void {
    if (this.heldBytes > WINDOW_BYTES || this.sink.writableNeedDrain) this.source.pause();
    else this.source.resume();
  }
}

/** `beside` is another port, whose link and counts this one shares. */
export async function forwardTcp(
  { listen, to, plan }: ProxyOptions,
  timetable: Timetable,
  beside?: Forwarder,
): Promise<Forwarder> {
  const [local] = await Promise.all([addressOf(listen.host), addressOf(to.host)]);
  const { link, delivered } = beside ?? { link: new Link(plan, 'stream'), delivered: nothingDelivered() };
  /** Each open socket, with the pipe that writes to it. */
  const sinks = new Map<Socket, Pipe>();
  const options = { allowHalfOpen: true, noDelay: true };

  function join(side: Side, source: Socket, sink: Socket): void {
    sinks.set(sink, new Pipe(source, sink, link.wires[side], delivered[side], timetable));
    sink.on('close', () => sinks.delete(sink));
  }

  const server = createServer(options, (client) => {
    const upstream = connect({ ...to, ...options, autoSelectFamily: true });
    link.kinds.add('stream');
    join('up', client, upstream);
    join('down', upstream, client);
  });
  await once(server.listen(listen.port, local.address), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    link,
    delivered,
    lift(): void {
      link.lift();
      for (const pipe of sinks.values()) pipe.release(Number.POSITIVE_INFINITY);
    },
    async close(): Promise<void> {
      for (const socket of sinks.keys()) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
