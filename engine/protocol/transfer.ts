import { ByteWriter } from '../bytes.ts';
import { PIECE_BYTES, PIECES_PER_PACKET, type Pieces, RECEIPT_MASK_BYTES, type Receipt } from './handover.ts';
import { hasBit, Outbox } from './outbox.ts';
import type { SendBudget } from './send-budget.ts';

const REACH = 8 * RECEIPT_MASK_BYTES;
/** On a link that also carries commands, pieces leave this share of the budget to their repeats. */
const KEPT_FOR_COMMANDS = 0.5;

/** No bytes make one empty piece, so that there is something to acknowledge. */
export function cutIntoPieces(bytes: Uint8Array): Uint8Array[] {
  const length = Math.max(1, Math.ceil(bytes.length / PIECE_BYTES));
  return Array.from({ length }, (_, index) => bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES));
}

/** Brings more bytes than a packet holds to the other end. */
export class PieceSender {
  private readonly outbox: Outbox<number>;
  private arrived = 0;
  private nextUnsent = 0;

  constructor(
    readonly id: number,
    private readonly pieces: readonly Uint8Array[],
    private readonly budget: SendBudget,
  ) {
    this.outbox = new Outbox(budget, 1);
  }

  /** Says whether more has arrived. */
  handleReceipt({ id, count, mask }: Receipt, now: number): boolean {
    if (id !== this.id || count > this.nextUnsent) return false;
    const before = this.outbox.size;
    this.arrived = Math.max(this.arrived, count);
    this.outbox.acknowledge(count + 8 * mask.length, (index) => index < count || hasBit(mask, index - count), now);
    return this.outbox.size < before;
  }

  /** The pieces for a packet that goes now, if any should. With the link to itself, it sends as a backlog is sent. */
  take(now: number, sharesLink: boolean): Pieces | undefined {
    const { budget, outbox, pieces } = this;
    const affordable = sharesLink ? Math.round(budget.spare(now, KEPT_FOR_COMMANDS) / PIECE_BYTES) : PIECES_PER_PACKET;
    if (affordable < 1) return undefined;
    const indexes = outbox.takeRepeats(now, true).slice(0, PIECES_PER_PACKET);
    const end = budget.isHoldingBack(now) ? 0 : Math.min(pieces.length, this.arrived + REACH);
    const most = Math.min(affordable, PIECES_PER_PACKET);
    for (; indexes.length < most && this.nextUnsent < end && outbox.bytes < budget.window; this.nextUnsent++) {
      outbox.add({ id: this.nextUnsent, item: this.nextUnsent, bytes: PIECE_BYTES, rides: 0, urgentUntil: now }, now);
      indexes.push(this.nextUnsent);
    }
    if (indexes.length === 0) return undefined;
    return { id: this.id, count: pieces.length, some: indexes.map((index) => ({ index, bytes: pieces[index] })) };
  }
}

/** Holds only what has arrived, whatever the sender says is to come. */
export class PieceReceiver {
  readonly pieces: Uint8Array[] = [];
  private count: number | undefined;
  private readonly ahead = new Map<number, Uint8Array>();

  constructor(readonly id: number) {}

  get isComplete(): boolean {
    return this.pieces.length === this.count;
  }

  get receipt(): Receipt {
    const { length: count } = this.pieces;
    const bits = Array.from(this.ahead.keys(), (index) => index - count);
    const mask = new Uint8Array((Math.max(-1, ...bits) >> 3) + 1);
    for (const bit of bits) mask[bit >> 3] |= 1 << (bit & 7);
    return { id: this.id, count, mask };
  }

  /** Returns how many of the pieces were new. */
  add({ id, count, some }: Pieces): number {
    const { pieces, ahead } = this;
    if (id !== this.id || count !== (this.count ?? count)) return 0;
    this.count = count;
    const before = pieces.length + ahead.size;
    for (const { index, bytes } of some)
      if (index >= pieces.length && index < pieces.length + REACH) ahead.set(index, bytes);
    for (let next = ahead.get(pieces.length); next; next = ahead.get(pieces.length)) {
      ahead.delete(pieces.length);
      pieces.push(next);
    }
    return pieces.length + ahead.size - before;
  }

  joined(): Uint8Array {
    const writer = new ByteWriter(this.pieces.length * PIECE_BYTES);
    for (const piece of this.pieces) writer.bytes(piece);
    return writer.view(0, writer.length);
  }
}
