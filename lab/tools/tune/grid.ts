import { cross, range } from 'd3-array';

/** For each setting, the index of a value. */
export type Point = readonly number[];

/** Every combination of the settings' values. None is held, since there may be millions. */
export class Grid {
  readonly size: number;

  /** `lengths` has each setting's number of values. */
  constructor(private readonly lengths: readonly number[]) {
    this.size = lengths.reduce((size, length) => size * length, 1);
  }

  /** The points that cut each setting's range into `parts`, ends included. */
  lattice(parts: number): Point[] {
    const levels = this.lengths.map((length) => [
      ...new Set(range(parts + 1).map((level) => Math.round((level * (length - 1)) / parts))),
    ]);
    return levels.reduce<Point[]>((points, values) => cross(points, values, (point, value) => [...point, value]), [[]]);
  }

  /** Whether that lattice holds every point. */
  isFilledBy(parts: number): boolean {
    return this.lengths.every((length) => length - 1 <= parts);
  }

  /** The points one such part away, or one value at least, in one setting or two. Two can follow a slanting threshold. */
  around(centre: Point, parts: number): Point[] {
    const moves = this.lengths.flatMap((length, setting) => {
      const stride = Math.max(1, Math.round((length - 1) / parts));
      const values = [Math.max(0, centre[setting] - stride), Math.min(length - 1, centre[setting] + stride)];
      return values.filter((value) => value !== centre[setting]).map((value) => ({ setting, value }));
    });
    const pairs = cross(moves, moves).filter(([one, other]) => one.setting < other.setting);
    return [...moves.map((move) => [move]), ...pairs].map((made) =>
      made.reduce((point, { setting, value }) => point.with(setting, value), centre),
    );
  }
}
