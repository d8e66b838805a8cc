import { type Dispatch, type StateUpdater, useState } from 'preact/hooks';
import type { CloseUp } from '../../html/close-up.ts';

/** The moment that the replay and the timeline both show, in ms of match time. */
export interface Cursor {
  readonly time: number;
  readonly moveTo: Dispatch<StateUpdater<number>>;
}

/** It starts at the worst moment. */
export function useCursor({ worst, conditions }: CloseUp): Cursor {
  const [time, moveTo] = useState(worst?.at ?? conditions.warmup);
  return { time, moveTo };
}
