import { digestOf } from './digest.ts';

/**
 * Nothing but the file's seed and the repeat goes in, so cells differ only by their conditions, and a cell is the
 * same alone as among others. Later repeats are hashed, so that seeds 1 and 2 share no match.
 */
export function matchSeed(seed: number, repeat: number): number {
  return repeat === 0 ? seed : derivedSeed(seed, `repeat ${repeat}`);
}

/** 32 bits for one purpose, unrelated to those for any other. */
export function derivedSeed(seed: number, purpose: string): number {
  return Number.parseInt(digestOf([seed, purpose]).slice(0, 8), 16);
}
