import { ByteWriter } from '../bytes.ts';
import { type LogEntry, writeLogEntry } from '../protocol/log-entry.ts';

/** The append-only log of a match, kept encoded: about 25 bytes an entry, so that any player can resume from it. */
export class VerdictLog {
  private readonly encoded = new ByteWriter(4096);
  private readonly offsets = [0];
  private readonly eagerFor: number[] = [];

  get count(): number {
    return this.eagerFor.length;
  }

  /** `eagerFor` has a bit for each player to whom the entry travels at all cost. */
  append(entry: LogEntry, eagerFor: number): void {
    writeLogEntry(this.encoded, entry);
    this.offsets.push(this.encoded.length);
    this.eagerFor.push(eagerFor);
  }

  bytesOf(index: number): Uint8Array {
    return this.encoded.view(this.offsets[index], this.offsets[index + 1]);
  }

  isEager(index: number, player: number): boolean {
    return ((this.eagerFor[index] >> player) & 1) === 1;
  }
}
