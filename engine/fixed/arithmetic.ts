// Only +, −, ×, ÷, square root and truncation are used: IEEE 754 fixes their results, so all engines agree.
import { outOfLine } from './out-of-line.ts';

/** The distance between neighbouring fixed numbers. */
export const EPSILON = 1 / 65536;
/** The largest fixed number. The smallest is its negative. */
export const MAX = 2147483648;

/** Doubles near 1.5 × 2³⁶ are 2⁻¹⁶ apart, so adding it rounds to the grid. Taking it away again never gives −0. */
const GRID_SHIFT = 103079215104;

function refuse(value: unknown): never {
  throw new RangeError(
    `${typeof value === 'string' ? `the string "${value}"` : value} is not a fixed-point number: the range is ±${MAX}`,
  );
}

/** The nearest fixed number; a tie goes to the even one. Throws `RangeError` on all but a number within ±2³¹. */
export function of(value: number): number {
  // MAX and GRID_SHIFT are spelt out: every store to a fixed field inlines this, and a literal is less bytecode.
  return typeof value === 'number' && value * value <= 2147483648 * 2147483648
    ? value + 103079215104 - 103079215104
    : refuse(value);
}

/** The exact product, rounded as by `of`. */
export function mul(a: number, b: number): number {
  const product = a * b;
  // Below 2²¹ a double holds all 32 fractional bits.
  if (product * product < 2097152 * 2097152) return product + 103079215104 - 103079215104;
  return outOfLine(multiplyByParts, a, b);
}

/** Each partial product is exact, and only the last addition rounds. */
function multiplyByParts(operands: Float64Array): void {
  const a = operands[0];
  const b = operands[1];
  const wholeA = Math.trunc(a);
  const wholeB = Math.trunc(b);
  operands[0] = of(a * wholeB + wholeA * (b - wholeB) + GRID_SHIFT + (a - wholeA) * (b - wholeB) - GRID_SHIFT);
}

/** The exact quotient, rounded as by `of`. Division by zero throws `RangeError`. */
export function div(a: number, b: number): number {
  return outOfLine(divide, a, b);
}

function divide(operands: Float64Array): void {
  const a = operands[0];
  const b = operands[1];
  const quotient = a / b;
  operands[0] = of(quotient);
  // The double may have been rounded onto a tie of the grid. The exact remainder tells on which side the quotient lay.
  if (Math.abs(quotient - operands[0]) === EPSILON / 2) {
    const whole = Math.trunc(quotient);
    const wholeB = Math.trunc(b);
    const remainder = a - quotient * wholeB - whole * (b - wholeB) - (quotient - whole) * (b - wholeB);
    operands[0] = of(quotient + (Math.sign(remainder * b) * EPSILON) / 2);
  }
}

/** The exact root, rounded as by `of`. A negative number throws `RangeError`. */
export function sqrt(value: number): number {
  return outOfLine(extractRoot, value, 0);
}

function extractRoot(operands: Float64Array): void {
  const value = operands[0];
  const root = Math.sqrt(value);
  operands[0] = of(root);
  // As in `divide`: the remainder is value − root², by parts.
  if (Math.abs(root - operands[0]) === EPSILON / 2) {
    const whole = Math.trunc(root);
    const remainder = value - root * whole - whole * (root - whole) - (root - whole) * (root - whole);
    operands[0] = of(root + (Math.sign(remainder) * EPSILON) / 2);
  }
}

/** The length of a vector, within 0.55 × `EPSILON`. Its squares may lie beyond the range. */
export function hypot(x: number, y: number, z = 0): number {
  return of(Math.sqrt(x * x + y * y + z * z));
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

/** `from` at a share of 0, `to` at 1. */
export function lerp(from: number, to: number, share: number): number {
  return of(from + mul(to - from, share));
}
