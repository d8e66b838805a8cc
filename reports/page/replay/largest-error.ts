import { greatest, maxIndex, range } from 'd3-array';
import { type Game, stepAt, stepLength } from '../../../engine/internal.ts';
import type { Moment } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import { mispredictionOf, type Playback, positionsOf } from './playback.ts';

/** Every step of a match with deep rollbacks would take seconds, so it is sampled, and searched around the worst sample. */
const STRIDE = 15;
const SAMPLES = 40;

/**
 * A run knows only when its largest correction came. The error behind it may have been larger before, as when a backlog
 * arrives in parts, so this looks back from there for where a screen was furthest from the truth.
 */
export function largestError(game: Game, playback: Playback, known: Moment): Moment {
  const { settings } = playback.replay;
  const errorAt = (step: number): { step: number; player: number; distance: number } => {
    playback.seek(step);
    const truth = positionsOf(game, playback.truth);
    const distances = playback.seen.map((state) => mispredictionOf(positionsOf(game, state), truth).farthest);
    const player = maxIndex(distances);
    return { step, player, distance: distances[player] };
  };
  const largestOf = (steps: readonly number[]): ReturnType<typeof errorAt> | undefined =>
    greatest(steps.filter((step) => step >= 0 && step <= playback.lastStep).map(errorAt), ({ distance }) => distance);
  const last = stepAt(settings, known.at);
  const roughly = game.positions && largestOf(range(last - (SAMPLES - 1) * STRIDE, last + 1, STRIDE));
  const found = roughly?.distance ? largestOf(range(roughly.step - STRIDE + 1, roughly.step + STRIDE)) : undefined;
  if (!found) return known;
  const what = `an entity ${formatFigure(found.distance, 'units')} from its true place`;
  return { ...known, player: found.player, at: (found.step + 0.5) * stepLength(settings), what };
}
