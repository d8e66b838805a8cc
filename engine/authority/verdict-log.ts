import { ByteWriter } from '../bytes.ts';
import { type LogEntry, writeLogEntry } from '../protocol/log-entry.ts';

/** The append-only log of a match, kept encoded: about 25 bytes an entry, so that any player can resume from it. */
export class VerdictLog {
  private readonly encoded = new ByteWriter(4096);
  private readonly offsets = [0];
  private readonly eagerFor: number[] = [];
  /** The newest entry goes to every player at once, and they share this view of it. */
  private newest: Uint8Array | undefined;

  get count(): number {
    return this.eagerFor.length;
  }

  /** `eagerFor` has a bit for each player to whom the entry travels at all cost. */
  append(entry: LogEntry, eagerFor: number): void {
    writeLogEntry(this.encoded, entry);
    this.offsets.push(this.encoded.length);
    this.eagerFor.push(eagerFor);
    this.newest = undefined;
  }

  bytesOf(index: number): Uint8Array {
    const isNewest = index === this.count - 1;
    if (isNewest && this.newest) return this.newest;
    const bytes = this.encoded.view(this.offsets[index], this.offsets[index + 1]);
    if (isNewest) this.newest = bytes;
    return bytes;
  }

  isEager(index: number, player: number): boolean {
    return ((this.eagerFor[index] >> player) & 1) === 1;
  }
}
