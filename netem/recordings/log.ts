import { stripVTControlCharacters } from 'node:util';
import { type Moment, momentAt, timesOf } from './clock.ts';

const LONGEST_LINE = 1000;
/** Seconds in brackets, as `ping -D` writes them, or seconds or ms since 1970. */
const COUNT = /^(?:\[\s*(\d+[.,]\d+)\]|\[?(1\d{9}(?:[.,]\d+)?|1\d{12})(?![\d.]))/;
/** What parts a date from its line. Three dashes begin ping's statistics. */
const JOINT = /^[\])"]*\s*(?:(?:-+>|-(?!--)|[:|,;>–]+)\s*)?"?/;

/** A line of a program's output, without the date in front of it. */
export interface LogLine {
  text: string;
  /** When it was written, in ms; NaN if it does not say. */
  time: number;
  /** Counted from 1. */
  number: number;
  /** Whether it ends the file with no line end, so that it may be cut off. */
  open: boolean;
}

function split(line: string): { text: string; moment: Moment | null; count: number } {
  let text = (line.includes('\x1b') ? stripVTControlCharacters(line) : line).slice(0, LONGEST_LINE).trim();
  const skip = (length: number): void => {
    text = text.slice(length).replace(JOINT, '');
  };
  const counted = COUNT.exec(text);
  const moment = counted ? null : momentAt(text.replace(/^[[("]/, ' '));
  if (moment) skip(moment.length);
  // `ping -D` may be dated a second time.
  const [stamp, bracketed, bare] = counted ?? (moment && COUNT.exec(text)) ?? [];
  if (stamp) skip(stamp.length);
  const count = Number((bracketed ?? bare)?.replace(',', '.'));
  return { text: text.replace(/"$/, ''), moment, count: count < 1e12 ? count * 1000 : count };
}

/** The lines that hold more than a date. */
export function logOf(lines: string[]): LogLine[] {
  const parts = lines.map(split);
  const isCounted = parts.some(({ count }) => !Number.isNaN(count));
  const times = isCounted ? parts.map(({ count }) => count) : timesOf(parts.map(({ moment }) => moment));
  return parts
    .map(({ text }, index) => ({ text, time: times[index], number: index + 1, open: index === lines.length - 1 }))
    .filter(({ text }) => text !== '' && !text.startsWith('#'));
}

export function numberOf(text: string): number {
  return Number(text.replace(',', '.'));
}
