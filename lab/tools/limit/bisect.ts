import type { Judgement } from '../../../reports/index.ts';
import { middleOf } from './precision.ts';

export interface Bracket {
  /** `alwaysPasses` and `alwaysFails` speak of both ends. `noData` and `desync` stop a search where it stands. */
  readonly outcome: 'flips' | 'alwaysPasses' | 'alwaysFails' | 'noData' | 'desync';
  /** The nearest values known on each side. Without a flip, one is the top of the range and the other is null. */
  readonly passes: number | null;
  readonly fails: number | null;
}

/** Narrows in on one value where the outcome changes, whichever end passes. */
export async function bisect(
  { low, high }: { readonly low: number; readonly high: number },
  precision: number,
  trial: (value: number) => Promise<Judgement['outcome']>,
): Promise<Bracket> {
  const known: { passes: number | null; fails: number | null } = { passes: null, fails: null };
  const ends = [low, high];
  for (let value = ends.shift(); value !== undefined; ) {
    const outcome = await trial(value);
    if (outcome === 'noData' || outcome === 'desync') return { outcome, ...known };
    known[outcome] = value;
    if (ends.length > 0) value = ends.shift();
    else if (known.fails === null) return { outcome: 'alwaysPasses', ...known };
    else if (known.passes === null) return { outcome: 'alwaysFails', ...known };
    else value = middleOf(known.passes, known.fails, precision);
  }
  return { outcome: 'flips', ...known };
}
