import { ByteReader, ByteWriter } from '../bytes.ts';
import { LEAVE, type LogEntry, readLogEntry, writeLogEntry } from '../protocol/log-entry.ts';
import { MAX_PLAYERS } from '../settings.ts';

const EVERYONE = 2 ** MAX_PLAYERS - 1;
const AT_ALL_COST = 2 ** MAX_PLAYERS;
const PAGE_ENTRIES = 256;

class Page {
  readonly encoded = new ByteWriter(4096);
  readonly offsets = [0];
  /** For each entry, a bit for each player to whom it is news, and one if it travels at all cost. */
  readonly marks: number[] = [];
  highestStep = 0;
}

/** The log of a match, kept encoded at about 25 bytes an entry. It grows at its end, and is forgotten from its start. */
export class VerdictLog {
  /** The index of the oldest entry that is kept, and that of the next to come. */
  first = 0;
  count = 0;
  private readonly pages: Page[] = [];
  private forgottenPages = 0;
  /** The newest entry goes to most players at once, and need not be decoded for them. */
  private newest: LogEntry | undefined;

  append(entry: LogEntry, isAllCost: boolean): void {
    if (this.count % PAGE_ENTRIES === 0) this.pages.push(new Page());
    const page = this.pageOf(this.count++);
    writeLogEntry(page.encoded, entry);
    page.offsets.push(page.encoded.length);
    const author = entry.type > LEAVE ? 1 << entry.player : 0;
    page.marks.push(entry.verdict === 'cancelled' ? 0 : (EVERYONE & ~author) | (isAllCost ? AT_ALL_COST : 0));
    page.highestStep = Math.max(page.highestStep, entry.step);
    this.newest = entry;
  }

  at(index: number): LogEntry {
    if (index === this.newest?.index) return this.newest;
    const { encoded, offsets } = this.pageOf(index);
    const line = index % PAGE_ENTRIES;
    return readLogEntry(new ByteReader(encoded.view(offsets[line], offsets[line + 1])));
  }

  /** A command that runs, and that the player has not predicted. The later it comes, the deeper the rollback. */
  isNews(index: number, player: number): boolean {
    return ((this.markOf(index) >> player) & 1) === 1;
  }

  isUrgent(index: number, player: number): boolean {
    return this.markOf(index) >= AT_ALL_COST && this.isNews(index, player);
  }

  /** The first entry that is for this step or a later one. */
  firstFor(step: number): number {
    const page = this.pages.findIndex(({ highestStep }) => highestStep >= step);
    if (page < 0) return this.count;
    let index = Math.max(this.first, (this.forgottenPages + page) * PAGE_ENTRIES);
    while (index < this.count && this.at(index).step < step) index++;
    return index;
  }

  /** One player's commands among the entries that are kept from one index up to another. */
  commandsOf(player: number, from: number, to: number): LogEntry[] {
    const commands: LogEntry[] = [];
    for (let index = Math.max(from, this.first); index < to; index++) {
      if (this.isNews(index, player)) continue;
      const entry = this.at(index);
      if (entry.player === player) commands.push(entry);
    }
    return commands;
  }

  forgetBefore(index: number): void {
    this.first = index;
    this.forgottenPages += this.pages.splice(0, Math.floor(index / PAGE_ENTRIES) - this.forgottenPages).length;
  }

  private pageOf(index: number): Page {
    return this.pages[Math.floor(index / PAGE_ENTRIES) - this.forgottenPages];
  }

  private markOf(index: number): number {
    return this.pageOf(index).marks[index % PAGE_ENTRIES];
  }
}
