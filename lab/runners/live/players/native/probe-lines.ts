import { stripVTControlCharacters } from 'node:util';
import { loggingProbe, type Probe } from '../../../../../clients/internal.ts';

/** In any one second. More would keep the lab from timing the other clients' lines. */
const MOST = { characters: 2_000_000, probeLines: 20_000 };
/** Of a longer line only the start is read. */
const LONGEST_LINE = 1000;
/** So much at once, after so many ms of silence, is a buffer that has filled up. The smallest usual one has 4096 bytes. */
const FULL_BUFFER = { characters: 3500, silence: 50 };
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** What follows each word, as a message shows it. An ID or a HASH is the rest of the line. */
const USAGE = { ready: '', issued: 'ID', shown: 'ID', rollback: 'DEPTH', hash: 'STEP HASH', measure: 'NAME VALUE' };
type Word = keyof typeof USAGE;

function numberOf(text: string): number {
  if (DECIMAL.test(text)) return Number(text);
  throw new TypeError(`"${text}" is not a number such as 12 or 0.5`);
}

/** Reads a native client's standard output as calls to the probe. Other lines are the game's own. */
export class ProbeLines {
  readonly log;
  isReady = false;
  buffered = 0;
  unknownLine: string | null = null;
  private readonly probe: Probe;
  private unfinished = '';
  private lastAt = Number.NEGATIVE_INFINITY;
  private second = { from: Number.NEGATIVE_INFINITY, characters: 0, probeLines: 0 };

  constructor() {
    ({ log: this.log, probe: this.probe } = loggingProbe(() => this.lastAt));
  }

  /** Takes what arrived at the time `at`, in ms. Throws what the client did wrong, as the rest of a sentence on it. */
  hear(text: string, at: number): void {
    const isFullBuffer = text.length >= FULL_BUFFER.characters && at - this.lastAt > FULL_BUFFER.silence;
    const timedBefore = this.timed();
    this.lastAt = at;
    this.count('characters', text.length, at);
    const lines = (this.unfinished + text).split(/[\r\n]+/);
    this.unfinished = (lines.pop() as string).slice(0, LONGEST_LINE);
    for (const line of lines) if (/zerolag/i.test(line)) this.read(line.slice(0, LONGEST_LINE), at);
    if (isFullBuffer) this.buffered += this.timed() - timedBefore;
  }

  /** For what the client prints elsewhere, which the lab has to read too. Throws as `hear` does. */
  count(what: keyof typeof MOST, amount: number, at: number): void {
    if (at - this.second.from >= 1000) this.second = { from: at, characters: 0, probeLines: 0 };
    this.second[what] += amount;
    if (this.second[what] <= MOST[what]) return;
    const limit = `${MOST[what].toLocaleString('en-US')} ${what === 'characters' ? what : "of the probe's lines"}`;
    throw new Error(`printed more than ${limit} in a second, which is more than the lab can time. Print less`);
  }

  private timed(): number {
    return this.log.issued.length + this.log.shown.length;
  }

  private read(printed: string, at: number): void {
    const line = stripVTControlCharacters(printed).trim();
    const [first, second = '', ...values] = line.split(/\s+/);
    if (first.toLowerCase() !== 'zerolag') return;
    const word = second.toLowerCase();
    if (!Object.hasOwn(USAGE, word)) {
      this.unknownLine ??= line;
      return;
    }
    this.count('probeLines', 1, at);
    try {
      this.call(word as Word, values);
    } catch (error) {
      throw new Error(`printed "${line}", but ${(error as Error).message}`);
    }
  }

  private call(word: Word, values: string[]): void {
    const usage = USAGE[word];
    const wanted = usage === '' ? 0 : usage.split(' ').length;
    if (values.length < wanted || (values.length > wanted && !/(ID|HASH)$/.test(usage))) {
      throw new TypeError(`the line is \`${['zerolag', word, usage].join(' ').trim()}\``);
    }
    const [head, ...rest] = values;
    const calls: Record<Word, () => void> = {
      ready: () => {
        this.isReady = true;
      },
      issued: () => this.probe.issued(values.join(' ')),
      shown: () => this.probe.shown(values.join(' ')),
      rollback: () => this.probe.rollback(numberOf(head)),
      hash: () => this.probe.hash(numberOf(head), rest.join(' ')),
      measure: () => this.probe.measure(head, numberOf(rest[0])),
    };
    calls[word]();
  }
}
