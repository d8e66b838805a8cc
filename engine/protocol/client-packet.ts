import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import { MAX_STEP } from '../settings.ts';
import { type Handover, readHandover, writeHandover } from './handover.ts';
import { type EncodedCommand, MAX_COMMAND_BYTES } from './log-entry.ts';

export const PROTOCOL_VERSION = 2;
/** The relay speaks each version from this one on. A client's packets of one are also those of the next. */
export const OLDEST_PROTOCOL_VERSION = 1;
/** Fits any path's MTU under DTLS and SCTP. */
export const MAX_PACKET_BYTES = 1100;
export const MAX_ACK_MASK_BYTES = 64;
export const MAX_HASHES_PER_PACKET = 16;
export const PING_IDS = 256;
/** The relay remembers this many of a player's latest sequence numbers, and a client keeps within them. */
export const SEQUENCE_WINDOW = 16_384;
export const MAX_TOKEN_LENGTH = 256;

export type SentCommand = Omit<EncodedCommand, 'player'>;

export interface StepHash {
  readonly step: number;
  readonly hash: number;
}

export interface Hello {
  readonly kind: 'hello';
  readonly version: number;
  readonly token: string;
  /** How much of the log the client has: a reloaded page has none. */
  readonly logCount: number;
}

export interface ClientUpdate<Command = SentCommand> {
  readonly kind: 'update';
  /** All entries below this have arrived. Bit `i` of the mask stands for entry `logCount + i`. */
  readonly logCount: number;
  readonly ackMask: Uint8Array;
  /** `resendDelay` is the client's measure of how long an acknowledgement can take, in ms. */
  readonly ping: { readonly id: number; readonly resendDelay: number } | undefined;
  /** The client's fingerprint, from when it is ready until it knows the start. */
  readonly ready: number | undefined;
  readonly leaving: boolean;
  readonly hashes: readonly StepHash[];
  readonly handover?: Handover | undefined;
  readonly commands: readonly Command[];
}

export type ClientPacket = Hello | ClientUpdate;

// The first byte: HELLO alone, or UPDATE with the flags of the parts that follow. A transport may use the others.
const HELLO = 0x01;
const UPDATE = 0x80;
const Has = { mask: 1, ping: 2, ready: 4, leaving: 8, hashes: 16, handover: 32 } as const;
const ALL_FLAGS = 63;
const NO_MASK = new Uint8Array(0);

const writer = new ByteWriter(MAX_PACKET_BYTES);

export function encodeHello(token: string, logCount: number): Uint8Array<ArrayBuffer> {
  writer.u8(HELLO);
  writer.u8(PROTOCOL_VERSION);
  writer.text(token);
  writer.varint(logCount);
  return writer.take();
}

/** Encoded once, however often it is repeated. */
export function encodeSentCommand(command: SentCommand): Uint8Array {
  writer.varint(command.sequence);
  writer.varint(command.step);
  writer.u8(command.type);
  writer.blob(command.payload);
  return writer.take();
}

export function encodeClientUpdate(update: ClientUpdate<Uint8Array>): Uint8Array<ArrayBuffer> {
  const { ackMask, ping, ready, hashes, handover } = update;
  writer.u8(
    UPDATE |
      (ackMask.length > 0 ? Has.mask : 0) |
      (ping ? Has.ping : 0) |
      (ready !== undefined ? Has.ready : 0) |
      (update.leaving ? Has.leaving : 0) |
      (hashes.length > 0 ? Has.hashes : 0) |
      (handover ? Has.handover : 0),
  );
  writer.varint(update.logCount);
  if (ackMask.length > 0) writer.blob(ackMask);
  if (ping) {
    writer.u8(ping.id);
    writer.varint(Math.ceil(ping.resendDelay));
  }
  if (ready !== undefined) writer.u32(ready);
  if (hashes.length > 0) writer.u8(hashes.length);
  for (const { step, hash } of hashes) {
    writer.varint(step);
    writer.u32(hash);
  }
  if (handover) writeHandover(writer, handover);
  for (const command of update.commands) writer.bytes(command);
  return writer.take();
}

/** Throws `DecodeError` on anything but a whole, well-formed packet. */
export function decodeClientPacket(bytes: Uint8Array): ClientPacket {
  if (bytes.length > MAX_PACKET_BYTES) throw new DecodeError(`a packet of ${bytes.length} bytes is too large`);
  const reader = new ByteReader(bytes);
  const first = reader.u8();
  if (first === HELLO) {
    return { kind: 'hello', version: reader.u8(), token: reader.text(MAX_TOKEN_LENGTH), logCount: reader.varint() };
  }
  if ((first & ~ALL_FLAGS) !== UPDATE) throw new DecodeError(`no packet starts with ${first}`);
  return {
    kind: 'update',
    logCount: reader.varint(),
    ackMask: first & Has.mask ? reader.blob(MAX_ACK_MASK_BYTES) : NO_MASK,
    ping: first & Has.ping ? { id: reader.u8(), resendDelay: reader.varint() } : undefined,
    ready: first & Has.ready ? reader.u32() : undefined,
    leaving: (first & Has.leaving) !== 0,
    hashes: first & Has.hashes ? readHashes(reader) : [],
    handover: first & Has.handover ? readHandover(reader) : undefined,
    commands: readCommands(reader),
  };
}

function readHashes(reader: ByteReader): StepHash[] {
  const hashes: StepHash[] = [];
  for (let left = reader.varint(MAX_HASHES_PER_PACKET); left > 0; left--) {
    hashes.push({ step: reader.varint(MAX_STEP), hash: reader.u32() });
  }
  return hashes;
}

function readCommands(reader: ByteReader): SentCommand[] {
  const commands: SentCommand[] = [];
  while (reader.remaining > 0) {
    commands.push({
      sequence: reader.varint(),
      step: reader.varint(MAX_STEP),
      type: reader.u8(),
      payload: reader.blob(MAX_COMMAND_BYTES),
    });
  }
  return commands;
}
