import type { StepHash } from '../protocol/client-packet.ts';

/** A player this many checks behind the first to report goes unchecked until it catches up. */
const REMEMBERED_STEPS = 1024;

export interface HashCheck {
  /** Who first reported this step; null for the relay's own simulation. */
  readonly against: number | null;
  readonly equal: boolean;
}

interface FirstReport {
  readonly by: number | null;
  readonly hash: number;
  /** A bit for each player who has reported this step. */
  reporters: number;
  /** The hashes that differ from this one, by player. */
  dissent?: Map<number, number>;
}

/** Compares each sealed hash with the first one reported for its step. */
export class HashReferee {
  private readonly first = new Map<number, FirstReport>();
  private readonly everyone: number;

  constructor(private readonly players: number) {
    this.everyone = 2 ** players - 1;
  }

  addReference({ step, hash }: StepHash): void {
    this.remember(step, { by: null, hash, reporters: 0 });
  }

  /** Undefined if there is nothing to compare with yet, or the player has reported this step before. */
  report(player: number, { step, hash }: StepHash): HashCheck | undefined {
    const first = this.first.get(step);
    if (!first) {
      this.remember(step, { by: player, hash, reporters: 1 << player });
      return undefined;
    }
    if (first.reporters & (1 << player)) return undefined;
    first.reporters |= 1 << player;
    if (first.hash !== hash) first.dissent = (first.dissent ?? new Map()).set(player, hash);
    return { against: first.by, equal: first.hash === hash };
  }

  /** What a player has reported for a step. */
  hashOf(step: number, player: number): number | undefined {
    const first = this.first.get(step);
    return first && first.reporters & (1 << player) ? (first.dissent?.get(player) ?? first.hash) : undefined;
  }

  /** The relay's own hash; or else that of more than half of those who reported, and of at least `voters`. */
  agreedHash(step: number, voters: number): number | undefined {
    const first = this.first.get(step);
    if (!first || first.by === null) return first?.hash;
    const votes = Array.from({ length: this.players }, (_, player) => this.hashOf(step, player) ?? []).flat();
    const half = Math.max(voters, votes.length) / 2;
    return votes.find((hash) => votes.filter((other) => other === hash).length > half);
  }

  private remember(step: number, report: FirstReport): void {
    this.first.set(step, report);
    for (const [oldest, { reporters }] of this.first) {
      // The last few stay although complete, so that a duplicated packet is not taken for a first report.
      const settled = reporters === this.everyone && this.first.size > 32;
      if (!settled && this.first.size <= REMEMBERED_STEPS) break;
      this.first.delete(oldest);
    }
  }
}
