// Each operation changes its first argument. A missing z counts as 0, and is never added to a flat vector.
import { hypot, lerp as lerpNumber, mul, of } from './arithmetic.ts';
import { atan2, cos, sin } from './trigonometry.ts';

/** `{ x, y }` or `{ x, y, z }`, in the state or not. */
interface Vector {
  x: number;
  y: number;
  z?: number;
}

export function set(target: Vector, x: number, y: number, z = 0): void {
  target.x = of(x);
  target.y = of(y);
  if (target.z !== undefined) target.z = of(z);
}

export function copy(target: Vector, source: Readonly<Vector>): void {
  set(target, source.x, source.y, source.z);
}

export function add(target: Vector, other: Readonly<Vector>): void {
  target.x += other.x;
  target.y += other.y;
  if (target.z !== undefined) target.z += other.z ?? 0;
}

export function sub(target: Vector, other: Readonly<Vector>): void {
  target.x -= other.x;
  target.y -= other.y;
  if (target.z !== undefined) target.z -= other.z ?? 0;
}

export function scale(target: Vector, factor: number): void {
  target.x = mul(target.x, factor);
  target.y = mul(target.y, factor);
  if (target.z !== undefined) target.z = mul(target.z, factor);
}

/** target += other × factor */
export function addScaled(target: Vector, other: Readonly<Vector>, factor: number): void {
  target.x += mul(other.x, factor);
  target.y += mul(other.y, factor);
  if (target.z !== undefined) target.z += mul(other.z ?? 0, factor);
}

export function lerp(target: Vector, to: Readonly<Vector>, share: number): void {
  target.x = lerpNumber(target.x, to.x, share);
  target.y = lerpNumber(target.y, to.y, share);
  if (target.z !== undefined) target.z = lerpNumber(target.z, to.z ?? 0, share);
}

export function dot(a: Readonly<Vector>, b: Readonly<Vector>): number {
  return of(mul(a.x, b.x) + mul(a.y, b.y) + (a.z === undefined ? 0 : mul(a.z, b.z ?? 0)));
}

/** target = target × other */
export function cross(target: Required<Vector>, other: Readonly<Required<Vector>>): void {
  const { x, y, z } = target;
  set(target, mul(y, other.z) - mul(z, other.y), mul(z, other.x) - mul(x, other.z), mul(x, other.y) - mul(y, other.x));
}

export function length(vector: Readonly<Vector>): number {
  return hypot(vector.x, vector.y, vector.z ?? 0);
}

export function distance(a: Readonly<Vector>, b: Readonly<Vector>): number {
  return hypot(a.x - b.x, a.y - b.y, (a.z ?? 0) - (b.z ?? 0));
}

/** Keeps the direction and sets the length. The zero vector stays zero. */
export function normalise(target: Vector, newLength = 1): void {
  const { x, y, z = 0 } = target;
  // Not rounded, or a very short vector would come out with the wrong length.
  const norm = Math.sqrt(x * x + y * y + z * z);
  if (norm === 0) return;
  target.x = of((x / norm) * newLength);
  target.y = of((y / norm) * newLength);
  if (target.z !== undefined) target.z = of((z / norm) * newLength);
}

/** Shortens a vector that is longer than `maxLength`. */
export function limit(target: Vector, maxLength: number): void {
  if (length(target) > maxLength) normalise(target, maxLength);
}

/** In the x–y plane, in radians. */
export function angle(vector: Readonly<Vector>): number {
  return atan2(vector.y, vector.x);
}

/** Points the vector at an angle in the x–y plane. */
export function fromAngle(target: Vector, radians: number, newLength = 1): void {
  target.x = of(cos(radians) * newLength);
  target.y = of(sin(radians) * newLength);
  if (target.z !== undefined) target.z = 0;
}

/** About the z axis, from x towards y. */
export function rotate(target: Vector, radians: number): void {
  const { x, y } = target;
  const cosine = cos(radians);
  const sine = sin(radians);
  target.x = of(x * cosine - y * sine);
  target.y = of(x * sine + y * cosine);
}
