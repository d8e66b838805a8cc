import type { Costs } from 'zerolag-lab/engine';
import type { Options } from './world.ts';

/** An estimate, in ms. */
export function costs({ entities }: Options): Costs {
  return { step: 0.002 + entities * 0.00004, copy: 0.0005 + entities * 0.000002, hash: 0.001 + entities * 0.00001 };
}
