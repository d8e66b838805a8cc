// ping speaks many languages, in many code pages, so these readers go by a line's shape and not by its words.
import { stripVTControlCharacters } from 'node:util';
import { SettingError } from '../setting-error.ts';
import { evenProbes, MOST_ROWS, noProbe, type Reading, tooManyRows } from './recording.ts';
import { Sequence } from './sequence.ts';

const SEQUENCE = /\b(?:icmp_[sr]eq[= ]|seq=)\s*(\d+)/i;
const COUNTERS = /\b(?:icmp_[sr]eq|seq|ttl|hlim)\s*=\s*\d+/gi;
/** `=12.3 ms`, `<1ms` or `=37мс`. */
const TIME = /([=<])\s*(\d+(?:[.,]\d+)?)\s*(?:m|[^\s -~])/gi;
const ADDRESS = /\d\.\d{1,3}\.\d{1,3}\.\d|::|(?::[\da-f]{1,4}){4}/i;
const UNIX_HEADER = /^PING6?[ (].*(?:\d\)|\) ?:? ?\d|bytes)/i;
const UNIX_FOOTER = /^---.*\bping6?\b.*---$/i;
/** BSD, macOS and BusyBox count from 0, and put a colon in their header; Linux counts from 1. */
const COUNTS_FROM_ZERO = /: \d+ data bytes|^PING6\(/i;
const WINDOWS_TITLE = /[:：]$/;
/** Lines that are none of ping's: a remark, a prompt, or Ctrl-C. */
const ASIDE = /^#|^(?:PS )?[a-z]:\\|^\^C|^(?:control|strg|ctrl)[-+]/i;
const LINES_TO_RECOGNISE = 200;
const LONGEST_LINE = 1000;

function roundTripOf(line: string): number | null {
  const match = [...line.replace(COUNTERS, '').matchAll(TIME)].at(-1);
  if (!match) return null;
  const time = Number(match[2].replace(',', '.'));
  return match[1] === '<' ? time / 2 : time;
}

/** The three figures of a line of Windows' statistics: packets sent, received and lost, or the round trips. */
function windowsFigures(line: string): number[] | null {
  const figures = [...line.matchAll(/=\s*(\d+)/g)].map((match) => Number(match[1]));
  return figures.length === 3 && !ADDRESS.test(line) ? figures : null;
}

function isWindowsCounts(line: string): boolean {
  const figures = windowsFigures(line);
  return figures !== null && figures[0] === figures[1] + figures[2] && !/\dms/i.test(line);
}

function isWindowsReply(line: string): boolean {
  return ADDRESS.test(line) && !WINDOWS_TITLE.test(line) && roundTripOf(line) !== null;
}

/** One run of ping on Linux, macOS or BusyBox. */
class UnixRun {
  private readonly sequence = new Sequence();
  private readonly replies = new Map<number, number>();
  private readonly countsFrom: number;
  private readonly stamps: { number: number; sentAt: number }[] = [];
  private footer: { sent: number; duration: number | null } | null = null;
  private inFooter = false;

  constructor(header: string) {
    this.countsFrom = COUNTS_FROM_ZERO.test(header) ? 0 : 1;
  }

  read(line: string): void {
    const number = SEQUENCE.exec(line)?.[1];
    if (number !== undefined) this.readProbe(this.sequence.unwrap(Number(number)), line);
    else if (line.startsWith('---')) this.inFooter = true;
    else if (this.inFooter && /\d.*%/.test(line)) {
      const duration = /%.*?(\d+) ?(?:ms|[^\s -~]+)$/i.exec(line)?.[1];
      this.footer ??= { sent: Number(/\d+/.exec(line)), duration: duration ? Number(duration) : null };
    }
  }

  /** A log that starts far into a run is taken as an excerpt, and its footer as none of its own. */
  roundTrips(hasHeader: boolean): number[] {
    const { lowest, highest } = this.sequence;
    const whole = hasHeader || lowest <= 1;
    const first = whole ? Math.min(lowest, this.countsFrom) : lowest;
    const count = Math.max(0, highest - first + 1, whole ? (this.footer?.sent ?? 0) : 0);
    if (count > MOST_ROWS) throw tooManyRows();
    return Array.from({ length: count }, (_, index) => this.replies.get(first + index) ?? Number.NaN);
  }

  interval(): number | null {
    const [first, last] = this.stamps;
    const { sent = 0, duration = null } = this.footer ?? {};
    const stamped = last ? (last.sentAt - first.sentAt) / (last.number - first.number) : 0;
    if (stamped > 0) return stamped;
    return duration && sent > 1 ? duration / (sent - 1) : null;
  }

  private readProbe(number: number, line: string): void {
    const roundTrip = roundTripOf(line);
    if (roundTrip === null || this.replies.has(number)) return;
    this.replies.set(number, roundTrip);
    const stamp = /^\[(\d+[.,]\d+)\]/.exec(line)?.[1];
    if (!stamp) return;
    const sentAt = Number(stamp.replace(',', '.')) * 1000 - roundTrip;
    this.stamps[Math.min(1, this.stamps.length)] = { number, sentAt };
  }
}

function readUnix(lines: string[]): Reading {
  const runs = [new UnixRun('')];
  for (const line of lines) {
    if (UNIX_HEADER.test(line)) runs.push(new UnixRun(line));
    else runs[runs.length - 1].read(line);
  }
  const roundTrips: number[] = [];
  for (const [index, run] of runs.entries()) {
    for (const roundTrip of run.roundTrips(index > 0)) roundTrips.push(roundTrip);
    if (roundTrips.length > MOST_ROWS) throw tooManyRows();
  }
  return evenProbes(roundTrips, runs.map((run) => run.interval()).find((interval) => interval !== null) ?? null);
}

/** Windows numbers nothing. Between its header and its statistics, each line is a probe: a reply, or else a loss. */
function readWindows(lines: string[]): Reading {
  const roundTrips: number[] = [];
  let stated: number | null = null;
  let probing = false;
  for (const line of lines) {
    if (isWindowsReply(line) || (/^request timed out/i.test(line) && stated === null)) probing = true;
    if (ASIDE.test(line)) continue;
    if (WINDOWS_TITLE.test(line)) probing = /\d/.test(line);
    else if (isWindowsCounts(line)) {
      stated = (stated ?? 0) + (windowsFigures(line) as number[])[0];
      probing = false;
    } else if (probing) roundTrips.push(isWindowsReply(line) ? (roundTripOf(line) as number) : Number.NaN);
  }
  if (stated !== null && roundTrips.length > stated && roundTrips.some(Number.isNaN)) {
    throw new SettingError(
      `Its statistics count ${stated} probes, but ${roundTrips.length} lines stand where probes do. ` +
        'Take out the lines that ping did not write, or start them with #.',
    );
  }
  const partial = stated !== null && roundTrips.length < stated;
  return evenProbes(roundTrips, null, partial ? [`It shows ${roundTrips.length} of the ${stated} probes sent.`] : []);
}

/** Null if this is not ping's output. */
export function readPing(rawLines: string[]): Reading | null {
  const tidied = (lines: string[]): string[] =>
    lines.map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trim()).filter((line) => line !== '');
  const opening = tidied(rawLines.slice(0, LINES_TO_RECOGNISE));
  if (opening.some((line) => SEQUENCE.test(line) || UNIX_FOOTER.test(line))) return readUnix(tidied(rawLines));
  const windows = (line: string): boolean =>
    isWindowsReply(line) || isWindowsCounts(line) || /^request timed out\.$/i.test(line);
  if (opening.some(windows)) return readWindows(tidied(rawLines));
  if (opening.some((line) => /^ping6?: /.test(line))) throw noProbe();
  return null;
}
