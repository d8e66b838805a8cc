import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import { MAX_PLAYERS, MAX_STEP, type MatchSettings, matchSettings } from '../settings.ts';
import { MAX_PACKET_BYTES } from './client-packet.ts';
import { type Handover, readHandover, writeHandover } from './handover.ts';
import { type LogEntry, writeLogEntry } from './log-entry.ts';
import { readPackedEntries, writePackedEntries } from './packed-entries.ts';

export interface Welcome {
  readonly kind: 'welcome';
  /** Undefined for a spectator. */
  readonly player: number | undefined;
  /** Above every sequence number that the relay has had from this player, on any connection. */
  readonly nextSequence: number;
  readonly settings: MatchSettings;
  /** The match is running, so the client should wish for a state. */
  readonly isLate: boolean;
  /** The sequence number of the seat's next `join` or `leave`. Earlier ones are from before this client. */
  readonly nextPresence: number;
  /** How much further behind a spectator is held, in ms. */
  readonly delay: number;
}

export interface Rejection {
  readonly kind: 'rejection';
  readonly reason: string;
}

/** Steps below `step` are final, and the log then had `logCount` entries. */
export interface Seal {
  readonly step: number;
  readonly logCount: number;
}

/** Times are the relay's, in ms since it created the match. */
export interface RelayUpdate {
  readonly kind: 'update';
  readonly seal: Seal;
  readonly pong?: { readonly id: number; readonly relayTime: number } | undefined;
  readonly startTime?: number | undefined;
  /** The latest step at which this client's hash equalled another's. */
  readonly agreedStep?: number | undefined;
  /** The first step at which two hashes differed. */
  readonly desyncStep?: number | undefined;
  readonly handover?: Handover | undefined;
  readonly entries: readonly LogEntry[];
}

/** A spectator's updates come this many ms apart. */
export const SPECTATOR_PERIOD = 100;

export type RelayPacket = Welcome | Rejection | RelayUpdate;

const WELCOME = 0x01;
const REJECTION = 0x02;
const UPDATE = 0x80;
const Has = { pong: 1, start: 2, agreed: 4, desync: 8, handover: 16 } as const;
const ALL_FLAGS = 31;
const SPECTATOR = MAX_PLAYERS;
const TICKS_PER_MS = 1000;

const writer = new ByteWriter(MAX_PACKET_BYTES);

export function encodeWelcome(welcome: Omit<Welcome, 'kind'>, version: number): Uint8Array<ArrayBuffer> {
  const { player = SPECTATOR, nextSequence, settings, isLate, nextPresence, delay } = welcome;
  writer.u8(WELCOME);
  writer.u8(player);
  writer.varint(nextSequence);
  // A client of protocol 1 refuses a setting that it does not know. Under `auto` it plays without a delay.
  writer.text(JSON.stringify(version === 1 ? { ...settings, autoInputDelay: undefined } : settings));
  const ending = [Number(isLate), nextPresence, delay];
  if (version > 1 && ending.some(Boolean)) for (const number of ending) writer.varint(number);
  return writer.take();
}

export function encodeRejection(reason: string): Uint8Array<ArrayBuffer> {
  writer.u8(REJECTION);
  writer.text(reason);
  return writer.take();
}

export function encodeRelayUpdate(update: RelayUpdate, version: number): Uint8Array<ArrayBuffer> {
  const { pong, startTime, agreedStep, desyncStep, handover } = update;
  writer.u8(
    UPDATE |
      (pong ? Has.pong : 0) |
      (startTime !== undefined ? Has.start : 0) |
      (agreedStep !== undefined ? Has.agreed : 0) |
      (desyncStep !== undefined ? Has.desync : 0) |
      (handover ? Has.handover : 0),
  );
  writer.varint(update.seal.step);
  writer.varint(update.seal.logCount);
  if (pong) {
    writer.u8(pong.id);
    writer.varint(Math.round(pong.relayTime * TICKS_PER_MS));
  }
  if (startTime !== undefined) writer.varint(Math.round(startTime * TICKS_PER_MS));
  if (agreedStep !== undefined) writer.varint(agreedStep);
  if (desyncStep !== undefined) writer.varint(desyncStep);
  if (handover) writeHandover(writer, handover);
  if (version === 1) for (const entry of update.entries) writeLogEntry(writer, entry);
  else writePackedEntries(writer, update.entries, update.seal);
  return writer.take();
}

/** Throws `DecodeError` on anything but a whole, well-formed packet. */
export function decodeRelayPacket(bytes: Uint8Array): RelayPacket {
  if (bytes.length > MAX_PACKET_BYTES) throw new DecodeError(`a packet of ${bytes.length} bytes is too large`);
  const reader = new ByteReader(bytes);
  const first = reader.u8();
  if (first === REJECTION) return { kind: 'rejection', reason: reader.text() };
  if (first === WELCOME) return readWelcome(reader);
  if ((first & ~ALL_FLAGS) !== UPDATE) throw new DecodeError(`no packet starts with ${first}`);
  const seal = { step: reader.varint(MAX_STEP), logCount: reader.varint() };
  return {
    kind: 'update',
    seal,
    pong: first & Has.pong ? { id: reader.u8(), relayTime: reader.varint() / TICKS_PER_MS } : undefined,
    startTime: first & Has.start ? reader.varint() / TICKS_PER_MS : undefined,
    agreedStep: first & Has.agreed ? reader.varint(MAX_STEP) : undefined,
    desyncStep: first & Has.desync ? reader.varint(MAX_STEP) : undefined,
    handover: first & Has.handover ? readHandover(reader) : undefined,
    entries: readPackedEntries(reader, seal),
  };
}

function readWelcome(reader: ByteReader): Welcome {
  const [seat, nextSequence, settings] = [reader.varint(SPECTATOR), reader.varint(), readSettings(reader)];
  const [late, nextPresence, delay] =
    reader.remaining > 0 ? [reader.varint(1), reader.varint(), reader.varint()] : [0, 0, 0];
  const player = seat === SPECTATOR ? undefined : seat;
  return { kind: 'welcome', player, nextSequence, settings, isLate: late === 1, nextPresence, delay };
}

export function readSettings(reader: ByteReader): MatchSettings {
  const text = reader.text();
  try {
    return matchSettings(JSON.parse(text));
  } catch (error) {
    throw new DecodeError(`the match settings are damaged: ${String(error)}`);
  }
}
