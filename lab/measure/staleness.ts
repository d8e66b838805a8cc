import type { Span } from '../../clients/internal.ts';
import { MAX_PLAYERS } from '../../engine/internal.ts';
import type { PlayerEvents } from './player-events.ts';

/** In ms. It is finer than a frame, and no common frame or step length is a multiple of it. */
export const STALENESS_GRID = 7;

function identity({ player, sequence }: { player: number; sequence: number }): number {
  return sequence * MAX_PLAYERS + player;
}

/** At each point of the grid, the age of the oldest received command that is not shown yet. */
export function stalenessSamples({ received, shown }: PlayerEvents, span: Span): Float64Array {
  const shownAt = new Map(shown.map((event) => [identity(event), event.at]));
  const waits = received.map((event) => ({ from: event.at, to: shownAt.get(identity(event)) ?? Infinity }));
  const samples = new Float64Array(Math.ceil((span.to - span.from) / STALENESS_GRID));
  let oldest = 0;
  for (let index = 0; index < samples.length; index++) {
    const now = span.from + index * STALENESS_GRID;
    while (oldest < waits.length && waits[oldest].to <= now) oldest++;
    if (oldest < waits.length) samples[index] = Math.max(0, now - waits[oldest].from);
  }
  return samples;
}
