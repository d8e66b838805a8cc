import type { Link, Side } from '../../../netem/index.ts';
import { BROWSER_STACK, CongestionWindow, MTU, RELAY_STACK } from './congestion-window.ts';

/** DTLS's record and SCTP's common header. */
const PACKET_BYTES = 49;
const CHUNK_HEADER_BYTES = 16;
const NEVER = Number.POSITIVE_INFINITY;

const chunkSize = (message: Uint8Array): number => CHUNK_HEADER_BYTES + 4 * Math.ceil(message.length / 4);

/** One direction of a WebRTC data channel. Messages that had to wait leave together, and share a packet's fate. */
export class DataChannel {
  private readonly window: CongestionWindow;
  private readonly held: { message: Uint8Array; since: number }[] = [];

  constructor(
    private readonly link: Link,
    private readonly side: Side,
    private readonly onLeft: (message: Uint8Array, since: number, arrivals: readonly number[]) => void,
  ) {
    this.window = new CongestionWindow(side === 'up' ? BROWSER_STACK : RELAY_STACK);
  }

  /** Returns when to call `release`. */
  send(message: Uint8Array, now: number): number {
    if (this.held.length === 0 && this.window.roomAt(now) > 0) {
      this.onLeft(message, now, this.transmit(chunkSize(message), now));
      return NEVER;
    }
    this.held.push({ message, since: now });
    if (this.window.roomAt(now) <= 0) this.window.remind(now, () => this.exchange(now));
    return this.release(now);
  }

  /** Sends what there is room for. Returns when to call again. */
  release(now: number): number {
    const { held, window } = this;
    while (held.length > 0 && window.roomAt(now) > 0) {
      const room = Math.min(window.roomAt(now), MTU);
      let bytes = chunkSize(held[0].message);
      let count = 1;
      while (count < held.length && bytes + chunkSize(held[count].message) <= room)
        bytes += chunkSize(held[count++].message);
      const arrivals = this.transmit(bytes, now);
      for (const { message, since } of held.splice(0, count)) this.onLeft(message, since, arrivals);
    }
    return held.length > 0 ? window.nextChangeAt : NEVER;
  }

  private transmit(bytes: number, now: number): readonly number[] {
    const arrivals = (this.side === 'up' ? this.link.up : this.link.down).send(now, PACKET_BYTES + bytes);
    const isLost = arrivals.length === 0;
    this.window.sent(now, bytes, isLost, isLost ? NEVER : this.answerTo(arrivals[0]));
    return arrivals;
  }

  private exchange(now: number): number {
    const arrivedAt = this.link.wires[this.side].acknowledge(now);
    return arrivedAt < NEVER ? this.answerTo(arrivedAt) : NEVER;
  }

  /** On a lossy link the stacks' own packets call forth many acknowledgements, so a lost one has a second chance. */
  private answerTo(arrivedAt: number): number {
    const back = this.side === 'up' ? this.link.wires.down : this.link.wires.up;
    const first = back.acknowledge(arrivedAt);
    return first < NEVER ? first : back.acknowledge(arrivedAt);
  }
}
