import type { Logger } from 'pino';
import { DecodeError, decodeClientPacket, encodeRejection } from '../engine/internal.ts';
import { type Counters, type DropReason, increment } from './counters.ts';
import type { Seat } from './matches/seat.ts';
import type { RelayLimits } from './options.ts';
import type { WaitingRoom } from './waiting-room.ts';

/** What the transports of one relay share. */
export interface TransportContext {
  readonly limits: RelayLimits;
  readonly counters: Counters;
  readonly logger: Logger;
  readonly waitingRoom: WaitingRoom;
  seatOf(token: string): Seat | undefined;
}

/** A transport's end of one connection. */
export interface Wire {
  /** Returns how many bytes now wait for the peer. */
  send(bytes: Uint8Array): number;
  /** Lets what was sent out first, unless `abruptly`. */
  close(abruptly: boolean): void;
  /** The peer has shown a token. */
  onSeated?(): void;
}

/** One player's connection, on any transport. Its hello gives it a seat, and from then on the seat names the player. */
export class Connection {
  private seat: Seat | undefined;
  private isClosed = false;

  constructor(
    private readonly wire: Wire,
    private readonly context: TransportContext,
  ) {}

  receive(bytes: Uint8Array): void {
    if (this.isClosed) return;
    const { counters } = this.context;
    const now = performance.now();
    counters.packetsIn++;
    counters.bytesIn += bytes.length;
    const seat = this.seat ?? this.greet(bytes, now);
    if (!seat) return;
    if (seat.budget.spend(now)) seat.match.handlePacket(seat.address, bytes, now);
    else if (seat.budget.isExhausted) this.drop('flood');
  }

  send(bytes: Uint8Array): void {
    const { counters, limits } = this.context;
    counters.packetsOut++;
    counters.bytesOut += bytes.length;
    if (this.wire.send(bytes) > limits.bufferedBytes) this.drop('slowReader');
  }

  /** A `farewell` tells the player not to come back. Without one it may reconnect. */
  close(farewell?: string, abruptly = false): void {
    if (this.isClosed) return;
    this.isClosed = true;
    if (this.seat) {
      this.seat.connection = undefined;
      this.context.counters.connections--;
    }
    if (farewell !== undefined) this.wire.send(encodeRejection(farewell));
    this.wire.close(abruptly);
  }

  private drop(reason: DropReason, farewell?: string): void {
    increment(this.context.counters.dropped, reason);
    const { seat } = this;
    if (seat) this.context.logger.info({ match: seat.match.id, player: seat.player, reason }, 'connection dropped');
    this.close(farewell, farewell === undefined);
  }

  private greet(bytes: Uint8Array, now: number): Seat | undefined {
    const packet = readOrNothing(bytes);
    // A reconnecting client's update can overtake its hello.
    if (packet?.kind === 'update') return undefined;
    const seat = packet && this.context.seatOf(packet.token);
    if (!seat) this.drop('badHello', packet && 'the token is unknown, or its match is over');
    else if (!seat.budget.spend(now)) this.drop('flood');
    else this.take(seat);
    return this.seat;
  }

  private take(seat: Seat): void {
    seat.connection?.drop('replaced', 'the player has connected from elsewhere');
    seat.connection = this;
    if (seat.offered === this) seat.offered = undefined;
    this.seat = seat;
    this.context.counters.connections++;
    this.wire.onSeated?.();
  }
}

function readOrNothing(bytes: Uint8Array): ReturnType<typeof decodeClientPacket> | undefined {
  try {
    return decodeClientPacket(bytes);
  } catch (error) {
    if (error instanceof DecodeError) return undefined;
    throw error;
  }
}
