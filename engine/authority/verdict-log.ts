import { ByteReader, ByteWriter } from '../bytes.ts';
import { LEAVE, type LogEntry, readLogEntry, writeLogEntry } from '../protocol/log-entry.ts';
import { MAX_PLAYERS } from '../settings.ts';

const EVERYONE = 2 ** MAX_PLAYERS - 1;
const AT_ALL_COST = 2 ** MAX_PLAYERS;

/** The append-only log of a match, kept encoded: about 25 bytes an entry, so that any player can resume from it. */
export class VerdictLog {
  private readonly encoded = new ByteWriter(4096);
  private readonly offsets = [0];
  /** For each entry, a bit for each player to whom it is news, and one if it travels at all cost. */
  private readonly marks: number[] = [];
  /** The newest entry goes to most players at once, and need not be decoded for them. */
  private newest: LogEntry | undefined;

  get count(): number {
    return this.marks.length;
  }

  append(entry: LogEntry, isAllCost: boolean): void {
    writeLogEntry(this.encoded, entry);
    this.offsets.push(this.encoded.length);
    const author = entry.type > LEAVE ? 1 << entry.player : 0;
    this.marks.push(entry.verdict === 'cancelled' ? 0 : (EVERYONE & ~author) | (isAllCost ? AT_ALL_COST : 0));
    this.newest = entry;
  }

  at(index: number): LogEntry {
    if (index === this.newest?.index) return this.newest;
    return readLogEntry(new ByteReader(this.encoded.view(this.offsets[index], this.offsets[index + 1])));
  }

  /** A command that runs, and that the player has not predicted. The later it comes, the deeper the rollback. */
  isNews(index: number, player: number): boolean {
    return ((this.marks[index] >> player) & 1) === 1;
  }

  isUrgent(index: number, player: number): boolean {
    return this.marks[index] >= AT_ALL_COST && this.isNews(index, player);
  }
}
