// ping on Linux, macOS and BusyBox. It speaks many languages, so this goes by a line's shape and not by its words.
import { SettingError } from '../../setting-error.ts';
import { type LogLine, logOf, numberOf } from '../log.ts';
import type { Format } from '../reading.ts';
import { probesOfRuns, Run } from '../runs.ts';

/** Not anchored, since a system log puts its own words in front. */
const HEADER = /(?:^|\s)PING6? ?(?:\(\d.*--> (\S+)|([^\s(]+) ?\((?:\S+ \()?([^\s()]+)\).*\d)/i;
/** BSD, macOS and BusyBox count from 0, and put a colon in their header; Linux counts from 1. */
const COUNTS_FROM_ZERO = /: \d+ data bytes|PING6\(/i;
const SEQUENCE = /\b(?:icmp_[sr]eq[= ]\s*|seq=(?=\d+\s+(?:ttl|time)=))(\d+)/i;
/** `time=12.3 ms` or `时间=7.25 毫秒`. */
const TIME = /[=<]\s*(\d+(?:[.,]\d+)?)\s*(?:ms|[^\s -~]+)(?:\s*\(.*\))?$/i;
const SENDER = /([^\s(]+?)\)?\s?[:,：]\s+(?:icmp_[sr]eq|seq)=/i;
const FOOTER = /---.*\bping6?\b.*---$/i;
const TOTALS = /(\d+)[^\d,，]*[,，]\D*(\d+)[^\d,，]*[,，].*\d ?%(?:\D*(\d+) ?(?:ms|[^\s -~]+)$)?/i;

class PingLog {
  readonly runs: Run[] = [];
  /** The run whose header came last, until its totals. */
  private headed: Run | null = null;
  /** Where headers were filtered out, the latest run of each host. */
  private readonly headless = new Map<string, Run>();

  read(line: LogLine): void {
    const number = SEQUENCE.exec(line.text)?.[1];
    if (number !== undefined) this.readProbe(Number(number), line);
    else if (!this.readHeader(line)) this.readTotals(line);
  }

  private begin(run: Run): Run {
    this.runs.push(run);
    return run;
  }

  private readHeader({ text, time }: LogLine): boolean {
    const host = HEADER.exec(text)?.slice(1).filter(Boolean);
    if (!host) return false;
    this.headed = this.begin(new Run(host, COUNTS_FROM_ZERO.test(text) ? 0 : 1));
    this.headed.startedAt = time;
    return true;
  }

  private readTotals({ text, number }: LogLine): void {
    const [sent, received, duration] = TOTALS.exec(text)?.slice(1).map(Number) ?? [];
    if (sent === undefined) return;
    const latest = this.runs.at(-1);
    const run = latest && !latest.totals ? latest : this.begin(new Run([], null));
    run.totals = { sent, received, duration, line: number };
    this.headed = null;
    this.headless.clear();
  }

  private readProbe(number: number, line: LogLine): void {
    const { text, time } = line;
    const roundTrip = TIME.exec(text)?.[1];
    if (roundTrip !== undefined) this.runOfReply(number, text).add(number, { roundTrip: numberOf(roundTrip), time });
    else if (line.open && SENDER.test(text)) return;
    else if (/\b(?:ttl|hlim)=/i.test(text)) {
      throw new SettingError(
        `Line ${line.number} is a reply with no time. Mend the line, or ping with 16 bytes or more.`,
      );
    } else (this.runs.at(-1) ?? this.begin(new Run([], null))).add(number, null);
  }

  private runOfReply(number: number, text: string): Run {
    if (this.headed) return this.headed;
    const sender = SENDER.exec(text)?.[1] ?? '';
    const latest = this.runs.at(-1);
    // Losses name no host, so those before the first reply began its run.
    if (this.headless.size === 0 && latest?.host.length === 0 && !latest.totals) {
      if (sender) latest.host.push(sender);
      this.headless.set(sender, latest);
    }
    const known = this.headless.get(sender);
    if (known && (!known.hasReply(number) || /\(DUP/i.test(text))) return known;
    const run = this.begin(new Run(sender ? [sender] : [], null));
    this.headless.set(sender, run);
    return run;
  }
}

export const ping: Format = {
  name: 'ping',
  fits: (opening) =>
    logOf(opening).some(({ text }) => SEQUENCE.test(text) || FOOTER.test(text) || /^PING6?[ (].*bytes/.test(text)),
  read(lines, { target }) {
    const log = new PingLog();
    for (const line of logOf(lines)) log.read(line);
    return probesOfRuns(log.runs, target);
  },
};
