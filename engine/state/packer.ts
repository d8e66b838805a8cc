// A state on its way to another machine. A class cannot travel, and its name may differ there, so it goes as its
// place among the classes that every client knows: those that the game lists, and those that `setup` makes.
import { deflateSync, inflateSync } from 'fflate/browser';
import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import { MAX_STATE_BYTES } from '../protocol/handover.ts';
import { classNamesIn } from './attachments.ts';
import { classesOf, type ListsClasses } from './plain/classes.ts';
import { decodePlain } from './plain/decode.ts';
import { withClassNames } from './plain/format.ts';
import type { Snapshot, Snapshots } from './snapshots.ts';

/** Twice the largest first state that the lab takes. */
const MAX_UNPACKED_BYTES = 64 << 20;

export class Packer {
  private readonly knownClasses: readonly string[];

  /** `firstParts` are those of state 0. */
  constructor(
    game: ListsClasses,
    private readonly snapshots: Snapshots,
    firstParts: Snapshot['parts'],
  ) {
    this.knownClasses = [...classesOf(game).listedNames, ...classNamesIn(firstParts)];
  }

  /** Undefined if the state is too large, or holds an instance of a class that a newcomer would not know. */
  pack(snapshot: Snapshot): Uint8Array | undefined {
    const places = classNamesIn(snapshot.parts).map((name) => this.knownClasses.indexOf(name));
    if (places.includes(-1)) return undefined;
    const bytes = this.snapshots.toBytes(renamed(snapshot, places.map(String)));
    if (bytes.length > MAX_UNPACKED_BYTES) return undefined;
    const writer = new ByteWriter();
    writer.varint(bytes.length);
    writer.bytes(deflateSync(bytes, { level: 3 }));
    return writer.length <= MAX_STATE_BYTES ? writer.take() : undefined;
  }

  /** Undefined unless the bytes hold a state of this game with this hash. */
  unpack(packed: Uint8Array, hash: number): Snapshot | undefined {
    try {
      const snapshot = this.snapshots.fromBytes(inflated(packed));
      if (this.snapshots.hash(snapshot) !== hash) return undefined;
      // The hash leaves the classes out, so they are checked by themselves.
      const [plain] = snapshot.parts;
      if (plain) decodePlain(plain, this.snapshots.attached?.plain.length ?? 0, () => Object.prototype);
      const names = classNamesIn(snapshot.parts).map((place) => this.knownClasses[Number(place)]);
      return names.every(Boolean) ? renamed(snapshot, names) : undefined;
    } catch (error) {
      if (error instanceof DecodeError) return undefined;
      throw error;
    }
  }
}

function renamed(snapshot: Snapshot, names: readonly string[]): Snapshot {
  const [plain, ...custom] = snapshot.parts;
  return plain ? { words: snapshot.words, parts: [withClassNames(plain, names), ...custom] } : snapshot;
}

function inflated(packed: Uint8Array): Uint8Array {
  const reader = new ByteReader(packed);
  const out = new Uint8Array(reader.varint(MAX_UNPACKED_BYTES));
  try {
    return inflateSync(reader.view(reader.remaining), { out });
  } catch (cause) {
    throw new DecodeError('the state is not deflated data', { cause });
  }
}
