import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import type { StepHash } from '../protocol/client-packet.ts';
import { MAX_COMMAND_BYTES, readLogEntry, writeLogEntry } from '../protocol/log-entry.ts';
import { readSettings } from '../protocol/relay-packet.ts';
import { MAX_PLAYERS, MAX_STEP } from '../settings.ts';
import { mixHash } from '../state/hash.ts';
import type { Replay, Sighting } from './replay.ts';

/** "ZLRP" */
const MAGIC = 0x50524c5a;
const FORMAT = 1;
const CHECKSUM_BYTES = 4;
const TICKS_PER_MS = 100;

export function encodeReplay(replay: Replay): Uint8Array<ArrayBuffer> {
  const writer = new ByteWriter(4096);
  const writeAll = <Item>(items: readonly Item[], write: (item: Item) => void): void => {
    writer.varint(items.length);
    for (const item of items) write(item);
  };
  writer.u32(MAGIC);
  writer.varint(FORMAT);
  writer.text(replay.game);
  writer.u32(replay.fingerprint);
  writer.text(JSON.stringify(replay.settings));
  writeAll(replay.log, (entry) => writeLogEntry(writer, entry));
  writeAll(replay.players, ({ sightings, hashes }) => {
    writeAll(sightings, (sighting) => writeSighting(writer, sighting));
    writeAll(hashes, ({ step, hash }) => {
      writer.varint(step);
      writer.u32(hash);
    });
  });
  writer.u32(checksum(writer.view(0, writer.length)));
  return writer.take();
}

/** Throws `DecodeError` on another kind of file, a later format, or damage. */
export function decodeReplay(bytes: Uint8Array): Replay {
  const reader = new ByteReader(bytes);
  if (bytes.length < 2 * CHECKSUM_BYTES || reader.u32() !== MAGIC) throw new DecodeError('this is not a replay');
  const format = reader.varint();
  if (format !== FORMAT) throw new DecodeError(`the replay has format ${format}: use a later zerolag-lab`);
  if (new ByteReader(bytes.subarray(-CHECKSUM_BYTES)).u32() !== checksum(bytes.subarray(0, -CHECKSUM_BYTES))) {
    throw new DecodeError('the replay is damaged or cut short: its checksum is wrong');
  }
  const readAll = <Item>(read: () => Item): Item[] => Array.from({ length: reader.varint(reader.remaining) }, read);
  const readHash = (): StepHash => ({ step: reader.varint(MAX_STEP), hash: reader.u32() });
  return {
    game: reader.text(),
    fingerprint: reader.u32(),
    settings: readSettings(reader),
    log: readAll(() => readLogEntry(reader)),
    players: readAll(() => ({ sightings: readAll(() => readSighting(reader)), hashes: readAll(readHash) })),
  };
}

function writeSighting(writer: ByteWriter, { at, change, command }: Sighting): void {
  writer.signed(Math.round(at * TICKS_PER_MS));
  writer.u8(2 * command.player + Number(change === 'remove'));
  writer.varint(command.sequence);
  writer.varint(command.step);
  writer.u8(command.type);
  writer.blob(command.payload);
}

function readSighting(reader: ByteReader): Sighting {
  const at = reader.signed() / TICKS_PER_MS;
  const playerAndChange = reader.varint(2 * MAX_PLAYERS - 1);
  const command = {
    player: playerAndChange >> 1,
    sequence: reader.varint(),
    step: reader.varint(MAX_STEP),
    type: reader.u8(),
    payload: reader.blob(MAX_COMMAND_BYTES),
  };
  return { at, change: playerAndChange & 1 ? 'remove' : 'add', command };
}

function checksum(bytes: Uint8Array): number {
  let hash = bytes.length;
  for (let index = 0; index < bytes.length; index++) hash = mixHash(hash, bytes[index]);
  return hash >>> 0;
}
