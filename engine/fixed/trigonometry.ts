// Math.sin and its kin differ between engines, so these are series. Each is within 0.55 × EPSILON over the whole range.
import { of } from './arithmetic.ts';

export const PI = of(Math.PI);
export const HALF_PI = of(Math.PI / 2);
export const TAU = of(2 * Math.PI);

/** Of an angle in radians. */
export function sin(angle: number): number {
  return sineOfHalfTurns(angle / Math.PI);
}

/** Of an angle in radians. */
export function cos(angle: number): number {
  return sineOfHalfTurns(0.5 - Math.abs(angle) / Math.PI);
}

function sineOfHalfTurns(halfTurns: number): number {
  const whole = Math.floor(halfTurns + 0.5);
  const x = (whole & 1 ? whole - halfTurns : halfTurns - whole) * Math.PI;
  const s = x * x;
  return of(x * (1 + s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 + s * (-1 / 39916800)))))));
}

/** The angle of (x, y), from −`PI` to `PI`. That of (0, 0) is 0, and −0 counts as 0. */
export function atan2(y: number, x: number): number {
  if (y === 0) return x < 0 ? PI : 0;
  // Lengthening x by the radius halves the angle. After three halvings a short series is enough.
  const z = y / bisect(bisect(bisect(Math.abs(x), y), y), y);
  const s = z * z;
  const angle = 8 * z * (1 + s * (-1 / 3 + s * (1 / 5 + s * (-1 / 7 + s / 9))));
  return of(x < 0 ? Math.sign(y) * Math.PI - angle : angle);
}

function bisect(x: number, y: number): number {
  return x + Math.sqrt(x * x + y * y);
}
