export * as fixed from './fixed.ts';
export { createRandom, type Random } from './random.ts';
export * as vec from './vec.ts';
