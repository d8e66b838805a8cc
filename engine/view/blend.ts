import type { Place } from '../game.ts';

export interface Offset {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

interface Track {
  /** The offset. */
  x: number;
  y: number;
  z: number;
  /** Where the old prediction had the entity, in the correction numbered `round`. */
  oldX: number;
  oldY: number;
  oldZ: number;
  round: number;
}

const NO_OFFSET: Offset = { x: 0, y: 0, z: 0 };
/** Half of a correction is gone after this many ms. */
const HALF_LIFE = 50;
/** Smaller jumps, in game units, are rounding between the smooth update and the step. */
const NOTICEABLE = 1 / 256;
const SWEEP_EVERY = 64;

/** Hides each correction in an offset that fades, so that entities glide from the old prediction to the new. */
export class Blend {
  /** How far each entity jumped in the latest correction; those that did not are left out. */
  distances: number[] = [];
  private readonly tracks = new Map<number, Track>();
  private readonly fading = new Set<Track>();
  private round = 0;

  offsetOf(id: number): Offset {
    return this.tracks.get(id) ?? NO_OFFSET;
  }

  /** Call, then give the old prediction to `placeOld` and the new one, of the same moment, to `placeNew`. */
  beginCorrection(): void {
    this.distances = [];
    if (this.round % SWEEP_EVERY === 0) {
      for (const [id, track] of this.tracks) if (track.round < this.round) this.tracks.delete(id);
    }
    this.round++;
  }

  readonly placeOld: Place = (id, x, y, z = 0) => {
    const track = this.tracks.get(id);
    if (!track) {
      this.tracks.set(id, { x: 0, y: 0, z: 0, oldX: x, oldY: y, oldZ: z, round: this.round });
      return;
    }
    track.oldX = x;
    track.oldY = y;
    track.oldZ = z;
    track.round = this.round;
  };

  readonly placeNew: Place = (id, x, y, z = 0) => {
    const track = this.tracks.get(id);
    if (track?.round !== this.round) return;
    const dx = track.oldX - x;
    const dy = track.oldY - y;
    const dz = track.oldZ - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared < NOTICEABLE * NOTICEABLE) return;
    track.x += dx;
    track.y += dy;
    track.z += dz;
    this.fading.add(track);
    this.distances.push(Math.sqrt(squared));
  };

  fade(elapsed: number): void {
    const kept = halvings(elapsed / HALF_LIFE);
    for (const track of this.fading) {
      const isGone = (Math.abs(track.x) + Math.abs(track.y) + Math.abs(track.z)) * kept < NOTICEABLE;
      const scale = isGone ? 0 : kept;
      track.x *= scale;
      track.y *= scale;
      track.z *= scale;
      if (isGone) this.fading.delete(track);
    }
  }
}

/** Close to 2⁻ⁿ, by operations that every JavaScript engine rounds alike. */
function halvings(count: number): number {
  const x = count * Math.LN2;
  return 1 / (1 + x * (1 + x * (1 / 2 + x / 6)));
}
