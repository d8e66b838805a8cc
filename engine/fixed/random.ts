import { mixWord } from '../state/hash.ts';
import { EPSILON, of } from './arithmetic.ts';
import { outOfLine } from './out-of-line.ts';

/** A seeded generator. It is not cryptographic. */
export interface Random {
  /** Restarts the stream. Any safe integer will do, and neighbouring seeds give unrelated streams. */
  seed(seed: number): void;
  /** A whole number from 0 to `below` − 1, each equally likely. `below` is from 1 to 2³². */
  int(below: number): number;
  /** A fixed number from 0 up to, but not including, 1. */
  fraction(): number;
  /** A fixed number from `min` up to, but not including, `max`; `min` if they are equal. */
  between(min: number, max: number): number;
}

/** The generator's words as ordinary data. */
export interface RandomWords {
  a: number;
  b: number;
  c: number;
  counter: number;
}

const WORD_VALUES = 4294967296;
/** Draws thrown away after seeding, until each bit of the seed has reached every word. */
const WARM_UP_DRAWS = 12;

/** The SFC32 algorithm over four words of a buffer. Its counter gives even a state of zeros a full stream. */
export class BufferRandom implements Random, RandomWords {
  constructor(
    private readonly words: Int32Array,
    private readonly offset: number,
  ) {}

  get a(): number {
    return this.words[this.offset];
  }

  get b(): number {
    return this.words[this.offset + 1];
  }

  get c(): number {
    return this.words[this.offset + 2];
  }

  get counter(): number {
    return this.words[this.offset + 3];
  }

  seed(seed: number): void {
    if (!Number.isSafeInteger(seed)) throw new RangeError(`a seed is a whole number, not ${seed}`);
    const { words, offset } = this;
    words[offset] = mixWord(1, seed | 0);
    words[offset + 1] = mixWord(2, Math.floor(seed / WORD_VALUES));
    words[offset + 2] = mixWord(words[offset], words[offset + 1]);
    words[offset + 3] = 1;
    for (let draw = 0; draw < WARM_UP_DRAWS; draw++) this.next();
  }

  int(below: number): number {
    return outOfLine(this.drawBelow, below, 0, this);
  }

  fraction(): number {
    return (this.next() >>> 16) * EPSILON;
  }

  between(min: number, max: number): number {
    return outOfLine(this.drawBetween, min, max, this);
  }

  toJSON(): RandomWords {
    return { a: this.a, b: this.b, c: this.c, counter: this.counter };
  }

  private drawBelow(operands: Float64Array): void {
    const below = operands[0];
    if (!(Number.isInteger(below) && below >= 1 && below <= WORD_VALUES)) {
      throw new RangeError(`int() takes a whole number from 1 to ${WORD_VALUES}, not ${below}`);
    }
    // Drawing again, where a remainder would do, keeps small results from being likelier.
    const mask = below === 1 ? 0 : -1 >>> Math.clz32(below - 1);
    do operands[0] = (this.next() & mask) >>> 0;
    while (operands[0] >= below);
  }

  private drawBetween(operands: Float64Array): void {
    const min = of(operands[0]);
    const choices = (of(operands[1]) - min) / EPSILON;
    if (choices < 0) throw new RangeError(`between() takes the smaller number first, not ${operands.join(' and ')}`);
    const share = ((this.next() >>> 6) * 67108864 + (this.next() >>> 6)) / 4503599627370496;
    operands[0] = min + Math.floor(share * choices) * EPSILON;
  }

  private next(): number {
    const { words, offset } = this;
    const b = words[offset + 1];
    const c = words[offset + 2];
    const drawn = (words[offset] + b + words[offset + 3]++) | 0;
    words[offset] = b ^ (b >>> 9);
    words[offset + 1] = c + (c << 3);
    words[offset + 2] = ((c << 21) | (c >>> 11)) + drawn;
    return drawn;
  }
}

/** A generator for bots, tests and plain state. A step uses one in the state, such as a `t.random` field. */
export function createRandom(seed: number): Random {
  const random = new BufferRandom(new Int32Array(4), 0);
  random.seed(seed);
  return random;
}
