// Log entries as protocol 2 sends them. Each is told by how it differs from those before it in the packet, and the
// first by how it differs from the seal, so that most take three bytes beside their arguments.
import { type ByteReader, type ByteWriter, DecodeError } from '../bytes.ts';
import { MAX_PLAYERS, MAX_STEP } from '../settings.ts';
import { type LogEntry, MAX_COMMAND_BYTES, VERDICTS } from './log-entry.ts';
import type { Seal } from './relay-packet.ts';

/** What an entry takes beside its arguments: as a rule, and at most in any protocol. */
export const ENTRY_BYTES = { usual: 4, most: 22 } as const;

// An entry's first byte: these flags, its verdict and its player.
const Has = { index: 0x40, sequence: 0x80 } as const;
/** The type shares a number with a length below this. A longer payload has the rest of its length after that. */
const SHORT_PAYLOAD = 7;

export function writePackedEntries(writer: ByteWriter, entries: readonly LogEntry[], seal: Seal): void {
  const nextSequences: number[] = [];
  let nextIndex = seal.logCount - 1;
  let lastStep = seal.step;
  for (const { index, verdict, player, sequence, step, type, payload } of entries) {
    const flags = (index === nextIndex ? 0 : Has.index) | (sequence === nextSequences[player] ? 0 : Has.sequence);
    writer.u8(flags | (VERDICTS.indexOf(verdict) * MAX_PLAYERS + player));
    if (flags & Has.index) writer.signed(index - nextIndex);
    if (flags & Has.sequence) writer.varint(sequence);
    writer.signed(step - lastStep);
    writer.varint(type * (SHORT_PAYLOAD + 1) + Math.min(payload.length, SHORT_PAYLOAD));
    if (payload.length >= SHORT_PAYLOAD) writer.varint(payload.length - SHORT_PAYLOAD);
    writer.bytes(payload);
    nextSequences[player] = sequence + 1;
    nextIndex = index + 1;
    lastStep = step;
  }
}

export function readPackedEntries(reader: ByteReader, seal: Seal): LogEntry[] {
  const entries: LogEntry[] = [];
  const nextSequences: number[] = [];
  let nextIndex = seal.logCount - 1;
  let step = seal.step;
  while (reader.remaining > 0) {
    const first = reader.u8();
    const player = first % MAX_PLAYERS;
    const verdict = VERDICTS[Math.floor((first % Has.index) / MAX_PLAYERS)];
    const index = nextIndex + (first & Has.index ? reader.signed() : 0);
    const sequence = first & Has.sequence ? reader.varint() : nextSequences[player];
    step += reader.signed();
    const typeAndLength = reader.varint(256 * (SHORT_PAYLOAD + 1) - 1);
    const length = typeAndLength % (SHORT_PAYLOAD + 1);
    const payload = reader.bytes(
      length + (length < SHORT_PAYLOAD ? 0 : reader.varint(MAX_COMMAND_BYTES - SHORT_PAYLOAD)),
    );
    if (!verdict || sequence === undefined || index < 0 || step < 0 || step > MAX_STEP) {
      throw new DecodeError('a log entry is out of range');
    }
    entries.push({
      index,
      verdict,
      player,
      sequence,
      step,
      type: Math.floor(typeAndLength / (SHORT_PAYLOAD + 1)),
      payload,
    });
    nextSequences[player] = sequence + 1;
    nextIndex = index + 1;
  }
  return entries;
}
