// What updates of protocol 2 say about a state that is handed from a donor to the relay, or from the relay to a client.
import { ByteReader, ByteWriter } from '../bytes.ts';
import { MAX_STEP } from '../settings.ts';
import { type LogEntry, readLogEntry, writeLogEntry } from './log-entry.ts';

/** Two fit the room that a packet has for repeats, and one fits what a long path can spare at a time. */
export const PIECE_BYTES = 216;
export const PIECES_PER_PACKET = 4;
/** Of a packed state. */
export const MAX_STATE_BYTES = 8_000_000;
/** Of one transfer: the largest state, and its cover. */
const MAX_PIECES = 60_000;
/** It reaches over the largest window. */
export const RECEIPT_MASK_BYTES = 20;

/** Some of the `count` pieces of one transfer. */
export interface Pieces {
  readonly id: number;
  readonly count: number;
  readonly some: readonly { readonly index: number; readonly bytes: Uint8Array }[];
}

/** All pieces below `count` have arrived. Bit `i` of the mask stands for piece `count + i`. */
export interface Receipt {
  readonly id: number;
  readonly count: number;
  readonly mask: Uint8Array;
}

/** A client asks for a state in each update until it has one, so no single packet matters. */
export interface Wish {
  /** It could not go on from an earlier step. */
  readonly fromStep: number;
  /** Its own commands from this one on may lack a verdict. */
  readonly fromSequence: number;
  /** The latest transfer whose state did not have the agreed hash, or 0. */
  readonly refused: number;
}

export interface Handover {
  readonly pieces?: Pieces | undefined;
  readonly receipt?: Receipt | undefined;
  readonly wish?: Wish | undefined;
  /** The relay wants the hash of this step. Beside a receipt with that id, it also wants the state. */
  readonly call?: number | undefined;
  /** The latest step at which this player's hash was outvoted, in a match that sets such players right. */
  readonly astrayStep?: number | undefined;
  /** The first entry that the relay still has, for a client that needs an earlier one. */
  readonly firstEntry?: number | undefined;
  /** For spectators: the players have left, and this is the last state. */
  readonly lastStep?: number | undefined;
}

const Has = { pieces: 1, receipt: 2, wish: 4 } as const;
const NUMBERS = [
  ['call', 8],
  ['astrayStep', 16],
  ['firstEntry', 32],
  ['lastStep', 64],
] as const;
const ALL_FLAGS = 127;

export function writeHandover(writer: ByteWriter, handover: Handover): void {
  const { pieces, receipt, wish } = handover;
  let flags = (pieces ? Has.pieces : 0) | (receipt ? Has.receipt : 0) | (wish ? Has.wish : 0);
  for (const [name, flag] of NUMBERS) if (handover[name] !== undefined) flags |= flag;
  writer.u8(flags);
  if (pieces) {
    for (const number of [pieces.id, pieces.count, pieces.some.length]) writer.varint(number);
    for (const { index, bytes } of pieces.some) {
      writer.varint(index);
      writer.blob(bytes);
    }
  }
  if (receipt) {
    writer.varint(receipt.id);
    writer.varint(receipt.count);
    writer.blob(receipt.mask);
  }
  if (wish) for (const number of [wish.fromStep, wish.fromSequence, wish.refused]) writer.varint(number);
  for (const [name, flag] of NUMBERS) if (flags & flag) writer.varint(handover[name] as number);
}

export function readHandover(reader: ByteReader): Handover {
  const flags = reader.varint(ALL_FLAGS);
  const handover: { -readonly [Key in keyof Handover]: Handover[Key] } = {};
  if (flags & Has.pieces) {
    const [id, count] = [reader.varint(), reader.varint(MAX_PIECES)];
    const some = Array.from({ length: reader.varint(PIECES_PER_PACKET) }, () => ({
      index: reader.varint(count - 1),
      bytes: reader.blob(PIECE_BYTES),
    }));
    handover.pieces = { id, count, some };
  }
  if (flags & Has.receipt) {
    handover.receipt = { id: reader.varint(), count: reader.varint(), mask: reader.blob(RECEIPT_MASK_BYTES) };
  }
  if (flags & Has.wish) {
    handover.wish = { fromStep: reader.varint(MAX_STEP), fromSequence: reader.varint(), refused: reader.varint() };
  }
  for (const [name, flag] of NUMBERS) if (flags & flag) handover[name] = reader.varint();
  return handover;
}

/** What the relay puts in front of a state that it hands to a client. */
export interface Cover {
  readonly step: number;
  /** The agreed hash of that step. State 0 has none and no bytes, since every client can make it. */
  readonly hash: number;
  /** No earlier entry of the log is for this step or a later one. */
  readonly logCount: number;
  /** Those of the earlier entries that the player needs all the same: its own verdicts, and its latest presence. */
  readonly ownEntries: readonly LogEntry[];
}

export function encodeCover({ step, hash, logCount, ownEntries }: Cover): Uint8Array {
  const writer = new ByteWriter();
  writer.varint(step);
  writer.u32(hash);
  writer.varint(logCount);
  writer.varint(ownEntries.length);
  for (const entry of ownEntries) writeLogEntry(writer, entry);
  return writer.take();
}

/** Throws `DecodeError` on a damaged cover. */
export function decodeCovered(bytes: Uint8Array): Cover & { readonly state: Uint8Array } {
  const reader = new ByteReader(bytes);
  return {
    step: reader.varint(MAX_STEP),
    hash: reader.u32(),
    logCount: reader.varint(),
    ownEntries: Array.from({ length: reader.varint(reader.remaining) }, () => readLogEntry(reader)),
    state: reader.view(reader.remaining),
  };
}
