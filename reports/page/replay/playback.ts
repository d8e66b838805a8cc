import { type Game, LinearRun, type Replay, SeenRun, stepLength } from '../../../engine/internal.ts';
import type { Standstill } from '../../results/index.ts';

export type Positions = Map<number, readonly [x: number, y: number, z: number]>;

/** How far a player's prediction is from what really happened. */
export interface Misprediction {
  /** Entities that stand elsewhere, and the largest distance in the game's units. */
  readonly moved: number;
  readonly farthest: number;
  /** Entities that exist on one side only. */
  readonly unmatched: number;
}

export function positionsOf(game: Game, state: unknown): Positions {
  const positions: Positions = new Map();
  game.positions?.(state, (id, x, y, z = 0) => void positions.set(id, [x, y, z]));
  return positions;
}

export function mispredictionOf(seen: Positions, truth: Positions): Misprediction {
  const distances = [...seen].flatMap(([id, place]) => {
    const real = truth.get(id);
    return real ? [Math.hypot(...place.map((value, axis) => value - real[axis]))] : [];
  });
  return {
    moved: distances.filter((distance) => distance > 0).length,
    farthest: distances.reduce((farthest, distance) => Math.max(farthest, distance), 0),
    unmatched: seen.size + truth.size - 2 * distances.length,
  };
}

/** A match at any step: as the relay's log has it, and as each player's screen had it when that step began. */
export class Playback {
  readonly lastStep: number;
  private step = 0;
  private runs: { readonly truth: LinearRun; readonly seen: readonly SeenRun[] };

  constructor(
    private readonly game: Game,
    readonly replay: Replay,
    private readonly standstills: readonly (readonly Standstill[])[] = [],
  ) {
    this.lastStep = replay.settings.endStep ?? replay.log.reduce((last, { step }) => Math.max(last, step), 0);
    this.runs = this.fromTheStart();
  }

  get truth(): unknown {
    return this.runs.truth.state;
  }

  get seen(): unknown[] {
    return this.runs.seen.map(({ state }) => state);
  }

  seek(step: number): void {
    if (step < this.step) {
      for (const run of [this.runs.truth.model, ...this.runs.seen]) run.release();
      this.runs = this.fromTheStart();
    }
    this.step = step;
    this.runs.truth.advanceTo(step);
    // A hair into the step, so that rounding cannot leave the players in the one before.
    const time = (step + 1e-6) * stepLength(this.replay.settings);
    for (const [player, run] of this.runs.seen.entries()) {
      const next = this.standstills[player]?.find(({ until }) => until > time);
      run.advanceTo(Math.min(time, next?.lastFrame ?? time), next?.step);
    }
  }

  /** How many steps a player's screen is behind the match, because it stands still. */
  lagOf(player: number): number {
    return Math.max(0, this.runs.truth.step - this.runs.seen[player].step);
  }

  private fromTheStart(): Playback['runs'] {
    const { settings, log, players } = this.replay;
    const truth = new LinearRun(this.game, settings);
    for (const entry of log) if (entry.verdict !== 'cancelled') truth.add(entry);
    return { truth, seen: players.map(({ sightings }) => new SeenRun(this.game, settings, sightings)) };
  }
}
