import { groups } from 'd3-array';
import { type MatchSettings, stepAt } from '../../engine/internal.ts';
import type { Standstill } from '../../reports/index.ts';
import type { PlayerEvents } from './player-events.ts';

/** A screen is always a little behind the present: a wave, a frame, and the error of its clock. */
const USUAL_LAG_IN_STEPS = 5;

/** When a screen stood still: frozen, choked, or at the limit of its prediction. Undefined without frames. */
export function standstillsOf({ frame }: PlayerEvents, settings: MatchSettings): Standstill[] | undefined {
  const byStep = groups(frame, ({ waveStep }) => waveStep);
  if (byStep.every(([step]) => step === undefined)) return undefined;
  return byStep.flatMap(([step = 0, frames], index) => {
    const lastFrame = frames[frames.length - 1].at;
    const until = byStep[index + 1]?.[1][0].at ?? lastFrame;
    const lag = Math.min(stepAt(settings, until), settings.endStep ?? Infinity) - step;
    return lag > USUAL_LAG_IN_STEPS ? { until: Math.round(until), step, lastFrame: Math.round(lastFrame) } : [];
  });
}
