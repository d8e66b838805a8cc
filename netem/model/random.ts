function scramble(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return x ^ (x >>> 15);
}

/** One of many independent seeds that follow from `seed`. */
export function deriveSeed(seed: number, branch: number): number {
  return scramble(scramble(scramble(seed | 0) + Math.floor(seed / 2 ** 32)) + Math.imul(branch + 1, 0x9e3779b9));
}

/** A seeded generator (sfc32). It uses integer operations only, so it gives the same numbers on every host. */
export class Random {
  private readonly state: Int32Array;

  constructor(seed: number) {
    this.state = Int32Array.from([0, 1, 2, 3], (word) => deriveSeed(seed, word));
  }

  /** Uniform on [0, 1). */
  next(): number {
    const s = this.state;
    const result = (s[0] + s[1] + s[3]++) | 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  }
}

/** netem's correlated draw: a weighted mean of a fresh number and the last result. It crowds around one half. */
export class CorrelatedRandom {
  private readonly random: Random;
  private readonly correlation: number;
  private last: number;

  constructor(seed: number, correlation: number) {
    this.random = new Random(seed);
    this.correlation = correlation;
    this.last = this.random.next();
  }

  next(): number {
    this.last = this.random.next() * (1 - this.correlation) + this.last * this.correlation;
    return this.last;
  }
}
