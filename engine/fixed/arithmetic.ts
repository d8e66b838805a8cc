// Only +, −, ×, ÷, square root and truncation are used: IEEE 754 fixes their results, so all engines agree.
// The functions are tiny on purpose: V8 boxes a fraction that crosses a call which it has not inlined.

/** The distance between neighbouring fixed numbers. */
export const EPSILON = 1 / 65536;
/** The largest fixed number. The smallest is its negative. */
export const MAX = 2147483648;

/** Doubles near 1.5 × 2³⁶ are 2⁻¹⁶ apart, so adding it rounds to the grid. Taking it away again never gives −0. */
const GRID_SHIFT = 103079215104;

function refuse(value: number): never {
  throw new RangeError(`${value} is not a fixed-point number: the range is ±${MAX}`);
}

function inRange(value: number): number {
  return value * value <= 2147483648 * 2147483648 ? value : refuse(value);
}

/** The nearest fixed number; a tie goes to the even one. Throws `RangeError` on NaN and beyond ±2³¹. */
export function of(value: number): number {
  // GRID_SHIFT, spelt out to keep this under the size that is always inlined.
  return inRange(value) + 103079215104 - 103079215104;
}

/** The exact product, rounded as by `of`. */
export function mul(a: number, b: number): number {
  const product = a * b;
  // Below 2²¹ a double holds all 32 fractional bits.
  return of(product * product < 4398046511104 ? product : wideProduct(a, b));
}

function wideProduct(a: number, b: number): number {
  const wholeA = Math.trunc(a);
  const wholeB = Math.trunc(b);
  return a * wholeB + wholeA * (b - wholeB) + GRID_SHIFT + (a - wholeA) * (b - wholeB) - GRID_SHIFT;
}

/** The exact quotient, rounded as by `of`. Division by zero throws `RangeError`. */
export function div(a: number, b: number): number {
  const quotient = a / b;
  // Below 2¹⁹ a quotient that is not a tie is too far from one to be mistaken for it.
  return of(a * a < 274877906944 ? quotient : offFalseTie(quotient, a, b));
}

/** The exact root, rounded as by `of`. A negative number throws `RangeError`. */
export function sqrt(value: number): number {
  const root = Math.sqrt(value);
  return of(value < 262144 ? root : offFalseTie(root, value, root));
}

/** A double near a ÷ b may have been rounded onto a tie of the grid. The exact remainder tells on which side it lay. */
function offFalseTie(quotient: number, a: number, b: number): number {
  if (Math.abs(quotient - of(quotient)) !== EPSILON / 2) return quotient;
  const whole = Math.trunc(quotient);
  const wholeB = Math.trunc(b);
  const remainder = a - quotient * wholeB - whole * (b - wholeB) - (quotient - whole) * (b - wholeB);
  return quotient + (Math.sign(remainder * b) * EPSILON) / 2;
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
