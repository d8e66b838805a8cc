// Math.sin and its kin differ between engines, so these are series. Each is within 0.55 × EPSILON over the whole range.
import { of } from './arithmetic.ts';
import { outOfLine } from './out-of-line.ts';

export const PI = of(Math.PI);
export const HALF_PI = of(Math.PI / 2);
export const TAU = of(2 * Math.PI);

/** Of an angle in radians. */
export function sin(angle: number): number {
  return outOfLine(sine, angle, 0);
}

/** Of an angle in radians. */
export function cos(angle: number): number {
  return outOfLine(cosine, angle, 0);
}

/** The angle of (x, y), from −`PI` to `PI`. That of (0, 0) is 0, and −0 counts as 0. */
export function atan2(y: number, x: number): number {
  return outOfLine(arcTangent, y, x);
}

function cosine(operands: Float64Array): void {
  operands[0] = Math.PI / 2 - Math.abs(operands[0]);
  sine(operands);
}

function sine(operands: Float64Array): void {
  const halfTurns = operands[0] / Math.PI;
  const whole = Math.floor(halfTurns + 0.5);
  const x = (whole & 1 ? whole - halfTurns : halfTurns - whole) * Math.PI;
  const s = x * x;
  operands[0] = of(x * (1 + s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 + s * (-1 / 39916800)))))));
}

function arcTangent(operands: Float64Array): void {
  const y = operands[0];
  const x = operands[1];
  // Lengthening x by the radius halves the angle. After three halvings a short series is enough.
  let run = Math.abs(x);
  for (let halvings = 0; halvings < 3; halvings++) run += Math.sqrt(run * run + y * y);
  const z = run === 0 ? 0 : y / run;
  const s = z * z;
  const angle = 8 * z * (1 + s * (-1 / 3 + s * (1 / 5 + s * (-1 / 7 + s / 9))));
  operands[0] = of(x < 0 ? (y < 0 ? -Math.PI : Math.PI) - angle : angle);
}
