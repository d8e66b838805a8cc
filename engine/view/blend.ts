import type { Place } from '../game.ts';

export interface Offset {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

const NO_OFFSET: Offset = { x: 0, y: 0, z: 0 };
/** Half of a correction is gone after this many ms. */
const HALF_LIFE = 50;
/** Smaller jumps, in game units, are rounding between the smooth update and the step. */
const NOTICEABLE = 1 / 256;
/** After so many searches in one correction, an index of the ids is cheaper. */
const MOST_SEARCHES = 16;

/** Hides each correction in an offset that fades, so that entities glide from the old prediction to the new. */
export class Blend {
  /** How far each entity jumped in the latest correction; those that did not are left out. */
  distances: number[] = [];
  private readonly offsets = new Map<number, { x: number; y: number; z: number }>();
  /** The old prediction: the first `count` ids in the order that the game gave them, and x, y and z of each. */
  private readonly ids: number[] = [];
  private readonly places: number[] = [];
  private count = 0;
  /** Where the next id is likely to be, since a game names its entities in much the same order each time. */
  private expected = 0;
  private searches = 0;
  private index: Map<number, number> | undefined;

  offsetOf(id: number): Offset {
    return this.offsets.get(id) ?? NO_OFFSET;
  }

  /** Call, then give the old prediction to `placeOld` and the new one, of the same moment, to `placeNew`. */
  beginCorrection(): void {
    this.distances = [];
    this.count = this.expected = this.searches = 0;
    this.index = undefined;
  }

  readonly placeOld: Place = (id, x, y, z = 0) => {
    const { places } = this;
    const at = this.count++;
    this.ids[at] = id;
    places[3 * at] = x;
    places[3 * at + 1] = y;
    places[3 * at + 2] = z;
  };

  readonly placeNew: Place = (id, x, y, z = 0) => {
    const { places, expected } = this;
    const at = expected < this.count && this.ids[expected] === id ? expected : this.search(id);
    if (at < 0 || at >= this.count) return;
    this.expected = at + 1;
    const dx = places[3 * at] - x;
    const dy = places[3 * at + 1] - y;
    const dz = places[3 * at + 2] - z;
    if (dx * dx + dy * dy + dz * dz >= NOTICEABLE * NOTICEABLE) this.jump(id, dx, dy, dz);
  };

  fade(elapsed: number): void {
    if (this.offsets.size === 0) return;
    const kept = halvings(elapsed / HALF_LIFE);
    this.offsets.forEach((offset, id) => {
      if ((Math.abs(offset.x) + Math.abs(offset.y) + Math.abs(offset.z)) * kept < NOTICEABLE) this.offsets.delete(id);
      offset.x *= kept;
      offset.y *= kept;
      offset.z *= kept;
    });
  }

  private search(id: number): number {
    if (this.searches++ < MOST_SEARCHES) return this.ids.indexOf(id);
    this.index ??= new Map(this.ids.slice(0, this.count).map((known, at) => [known, at]));
    return this.index.get(id) ?? -1;
  }

  private jump(id: number, dx: number, dy: number, dz: number): void {
    const { x, y, z } = this.offsetOf(id);
    this.offsets.set(id, { x: x + dx, y: y + dy, z: z + dz });
    this.distances.push(Math.sqrt(dx * dx + dy * dy + dz * dz));
  }
}

/** Close to 2⁻ⁿ, by operations that every JavaScript engine rounds alike. */
function halvings(count: number): number {
  const x = count * Math.LN2;
  return 1 / (1 + x * (1 + x * (1 / 2 + x / 6)));
}
