import type { Chance, Loss } from '../spec.ts';
import { CorrelatedRandom, Random } from './random.ts';

/** Decides, packet by packet, whether something happens, and knows the odds. */
export interface Dice {
  /** The chance of the last roll, before any roll's outcome was known. */
  readonly chance: number;
  /** What the last roll adds to the variance of the counted hits, beyond what an independent roll would. */
  readonly clustering: number;
  roll(counted: boolean): boolean;
}

const TRIAL_BATCHES = 1000;
const TRIAL_BATCH_ROLLS = 1000;
const trials = new Map<string, { chance: number; clustering: number }>();

/** A correlated chance has no closed form, so it is measured once, on a fixed seed. */
export function trueOdds({ share, correlation }: Chance): { chance: number; clustering: number } {
  if (correlation === 0 || share === 0 || share === 1) return { chance: share, clustering: 0 };
  const key = `${share} ${correlation}`;
  const known = trials.get(key);
  if (known) return known;
  const random = new CorrelatedRandom(0, correlation);
  let sum = 0;
  let squares = 0;
  for (let batch = 0; batch < TRIAL_BATCHES; batch++) {
    let hits = 0;
    for (let i = 0; i < TRIAL_BATCH_ROLLS; i++) if (random.next() < share) hits++;
    sum += hits;
    squares += hits * hits;
  }
  // Half a hit is added, so that what is merely rare is not called impossible.
  const chance = (sum + 0.5) / (TRIAL_BATCHES * TRIAL_BATCH_ROLLS + 1);
  const variance = (squares / TRIAL_BATCHES - (sum / TRIAL_BATCHES) ** 2) / TRIAL_BATCH_ROLLS;
  const odds = { chance, clustering: Math.max(0, variance - chance * (1 - chance)) };
  trials.set(key, odds);
  return odds;
}

export class ChanceDice implements Dice {
  readonly chance: number;
  readonly clustering: number;
  private readonly share: number;
  private readonly random: CorrelatedRandom;

  constructor(chance: Chance, seed: number) {
    ({ chance: this.chance, clustering: this.clustering } = trueOdds(chance));
    this.share = chance.share;
    this.random = new CorrelatedRandom(seed, chance.correlation);
  }

  roll(): boolean {
    return this.share > 0 && this.random.next() < this.share;
  }
}

/** One way out of a state of a loss chain, which starts in state 0. */
type Move = [from: number, to: number, chance: number, lost: boolean];
const STATES = 4;

function movesOf(loss: Extract<Loss, { model: 'gemodel' | 'state' }>): Move[] {
  if (loss.model === 'gemodel') {
    const leaving = (from: number, change: number, drop: number): Move[] => [
      [from, from, (1 - change) * (1 - drop), false],
      [from, from, (1 - change) * drop, true],
      [from, 1 - from, change * (1 - drop), false],
      [from, 1 - from, change * drop, true],
    ];
    return [...leaving(0, loss.p, loss.goodLoss), ...leaving(1, loss.r, loss.badLoss)];
  }
  // Where the ways out of a state add up to more than 100%, the kernel cuts the one that it tests last.
  const p13 = Math.min(loss.p13, 1 - loss.p14);
  const p31 = Math.min(loss.p31, 1 - loss.p32);
  return [
    [0, 0, 1 - p13 - loss.p14, false],
    [0, 2, p13, true],
    [0, 3, loss.p14, true],
    [1, 1, 1 - loss.p23, false],
    [1, 2, loss.p23, true],
    [2, 0, p31, false],
    [2, 1, loss.p32, false],
    [2, 2, 1 - p31 - loss.p32, true],
    [3, 0, 1, false],
  ];
}

/** netem's `gemodel` and `state`. Beside the state that it is in, it follows the odds of every state. */
class ChainDice implements Dice {
  chance = 0;
  clustering = 0;
  private readonly moves: { from: number; to: number; chance: number; lost: boolean }[];
  private readonly random: Random;
  private state = 0;
  private odds = Float64Array.of(1, 0, 0, 0);
  /** For each state, the covariance of being in it with the counted hits so far. */
  private lean = new Float64Array(STATES);
  private nextOdds = new Float64Array(STATES);
  private nextLean = new Float64Array(STATES);

  constructor(moves: Move[], seed: number) {
    this.moves = moves.map(([from, to, chance, lost]) => ({ from, to, chance, lost })).filter((m) => m.chance > 0);
    this.random = new Random(seed);
  }

  roll(counted: boolean): boolean {
    this.followOdds(counted);
    let rest = this.random.next();
    for (const move of this.moves) {
      if (move.from !== this.state) continue;
      rest -= move.chance;
      if (rest >= 0) continue;
      this.state = move.to;
      return move.lost;
    }
    return false;
  }

  private followOdds(counted: boolean): void {
    const { odds, lean, nextOdds, nextLean } = this;
    for (let state = 0; state < STATES; state++) nextOdds[state] = nextLean[state] = 0;
    let hit = 0;
    let covariance = 0;
    for (const { from, to, chance, lost } of this.moves) {
      nextOdds[to] += odds[from] * chance;
      nextLean[to] += (lean[from] + (lost && counted ? odds[from] : 0)) * chance;
      if (!lost) continue;
      hit += odds[from] * chance;
      covariance += lean[from] * chance;
    }
    if (counted) for (let state = 0; state < STATES; state++) nextLean[state] -= hit * nextOdds[state];
    this.chance = hit;
    this.clustering = 2 * covariance;
    this.odds = nextOdds;
    this.lean = nextLean;
    this.nextOdds = odds;
    this.nextLean = lean;
  }
}

/** The loss that is decided per packet. Timed outages are not. */
export function lossDice(loss: Loss, seed: number): Dice {
  if (loss.model === 'burst') return new ChanceDice({ share: 0, correlation: 0 }, seed);
  return loss.model === 'random' ? new ChanceDice(loss, seed) : new ChainDice(movesOf(loss), seed);
}

/** The share of packets that are lost in the long run. */
export function meanLoss(loss: Loss): number {
  if (loss.model === 'burst') return loss.share;
  if (loss.model === 'random') return trueOdds(loss).chance;
  const moves = movesOf(loss);
  const states = Array.from({ length: STATES }, (_, state) => state);
  // Staying put half the time keeps the long-run odds and damps cycles. Each squaring doubles the packets passed.
  let matrix = states.map((from) => states.map((to): number => (from === to ? 0.5 : 0)));
  for (const [from, to, chance] of moves) matrix[from][to] += chance / 2;
  for (let i = 0; i < 30; i++) {
    const last = matrix;
    matrix = last.map((row) => states.map((to) => row.reduce((sum, odds, via) => sum + odds * last[via][to], 0)));
  }
  const total = matrix[0].reduce((sum, odds) => sum + odds);
  return moves.reduce((sum, [from, , chance, lost]) => sum + (lost ? matrix[0][from] * chance : 0), 0) / total;
}
