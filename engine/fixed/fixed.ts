export { clamp, div, EPSILON, hypot, lerp, MAX, mul, of, sqrt } from './arithmetic.ts';
export { atan2, cos, HALF_PI, PI, sin, TAU } from './trigonometry.ts';
