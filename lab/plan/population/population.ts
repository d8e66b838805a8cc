import { bisectRight, cumsum } from 'd3-array';
import type { NetworkSetting } from '../../../netem/index.ts';
import type { DeviceSetting } from '../devices/index.ts';
import type { Path } from '../experiment/problem.ts';

/** Some of the players, such as those whose `network` is `wifi`. */
export interface Segment {
  readonly by: string;
  readonly name: string;
  /** Of all players. The segments with the same `by` add up to 1. */
  readonly share: number;
}

/** What a drawn player has in place of the file's `network` and `device`. */
export interface Equipment {
  readonly network?: NetworkSetting;
  readonly device?: DeviceSetting;
}

export interface DrawnPlayer extends Equipment {
  /** One for each way in which the population is divided. */
  readonly segments: readonly Segment[];
}

export interface Population {
  readonly description: string;
  readonly segments: readonly Segment[];
  /** Players enough to meet every mistake, file and setting of the cell, each with where its equipment was written. */
  readonly examples: readonly (Equipment & { pathOf(key: keyof Equipment): Path })[];
  /** Of what the shares of the segments and the examples do not tell. */
  readonly digest: string;
  readonly warnings: readonly string[];
  /** `chance` gives a number from 0 up to 1 for each purpose. */
  draw(chance: (purpose: string) => number): DrawnPlayer;
}

/** Turns a chance into an index, each as likely as its weight. */
export function weightedPicker(weights: Iterable<number>): (chance: number) => number {
  const ends = cumsum(weights);
  return (chance) => bisectRight(ends, chance * ends[ends.length - 1]);
}
