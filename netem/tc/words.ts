import { SettingError } from '../setting-error.ts';
import { formatRate, parseDuration, parseRate, parseShare, rateWarnings } from '../units.ts';
import { netemWordsIn } from './paste.ts';

/** Before iproute2 6.9, tc holds a time in 32 bits of 64 ns. */
export const LONGEST_DELAY = 274_000;
const BARE_NUMBER = /^[\d.]+(e[+-]?\d+)?$/i;
const SIZE_UNITS: Record<string, number> = { '': 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

/** The words of netem's arguments, read from left to right with tc's units. */
export class Words {
  readonly warnings: string[] = [];
  private readonly words: string[];
  private next = 0;
  private current = '';

  constructor(text: string) {
    this.words = netemWordsIn(text, this.warnings);
  }

  hasMore(): boolean {
    return this.next < this.words.length;
  }

  hasNumber(): boolean {
    return this.hasMore() && /^-?\.?\d/.test(this.words[this.next]);
  }

  option(): string {
    this.current = this.words[this.next++];
    return this.current;
  }

  accept(word: string): boolean {
    if (this.words[this.next] !== word) return false;
    this.next++;
    return true;
  }

  take(wanted: string): string {
    if (!this.hasMore()) throw new SettingError(`${this.current} lacks a value. Add ${wanted}.`);
    return this.words[this.next++];
  }

  time(): number {
    const word = this.take('a time such as 50ms');
    if (BARE_NUMBER.test(word) && Number(word) > 0) {
      throw this.refusal(
        `${word} has no unit, and tc reads it as µs or ns, by version. Write ${word}ms, with no space.`,
      );
    }
    if (/[\d.](m|min|h)$/i.test(word)) throw this.refusal(`tc does not know the unit of ${word}. Use s, ms or us.`);
    const time = this.parse(parseDuration, word);
    if (time > LONGEST_DELAY) throw this.refusal(`${word} is too long. The most is ${LONGEST_DELAY / 1000}s.`);
    return time;
  }

  share(): number {
    const word = this.take('a share such as 1%');
    if (!BARE_NUMBER.test(word)) return this.parse(parseShare, word);
    const share = this.parse(parseShare, `${word}%`);
    if (share > 0)
      this.warnings.push(`${this.current} ${word} means ${word}%, as in tc. Write the % to make that plain.`);
    return share;
  }

  /** `label` is what `tc qdisc show` writes before the value. */
  shareOr(fallback: number, label = ''): number {
    return this.accept(label) || this.hasNumber() ? this.share() : fallback;
  }

  rate(): number {
    const word = this.take('a rate such as 10mbit');
    const bare = BARE_NUMBER.test(word);
    const rate = this.parse(parseRate, bare ? `${word}bit` : word);
    if (bare && rate > 0) this.warnings.push(`rate ${word} means ${formatRate(rate)}, as in tc. Write its unit.`);
    this.warnings.push(...rateWarnings(word));
    return rate;
  }

  integer({ signed = false, most = 2 ** 31 - 1 } = {}): number {
    const word = this.take('a whole number');
    if ((signed ? /^-?\d+$/ : /^\d+$/).test(word) && Math.abs(Number(word)) <= most) return Number(word);
    throw this.refusal(`"${word}" does not fit. Use a whole number up to ${most}.`);
  }

  /** A count that may end in k, m or g, which are powers of 1,024. */
  size(): number {
    const word = this.take('a whole number');
    const match = /^(\d+(?:\.\d+)?)([kmg]?)b?$/.exec(word.toLowerCase());
    const size = match ? Math.floor(Number(match[1]) * SIZE_UNITS[match[2]]) : Number.NaN;
    if (size < 2 ** 31) return size;
    throw this.refusal(`"${word}" does not fit. Use a whole number up to ${2 ** 31 - 1}.`);
  }

  private parse(parser: (word: string) => number, word: string): number {
    try {
      return parser(word);
    } catch (error) {
      throw this.refusal((error as SettingError).message);
    }
  }

  private refusal(message: string): SettingError {
    return new SettingError(`${this.current}: ${message}`);
  }
}
