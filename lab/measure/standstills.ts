import { pairs } from 'd3-array';
import { type MatchSettings, stepAt } from '../../engine/internal.ts';
import type { Standstill } from '../../reports/index.ts';
import type { PlayerEvents } from './player-events.ts';

/** A screen is always a little behind the present: a wave, a frame, and the error of its clock. */
const USUAL_LAG_IN_STEPS = 5;

/** When a screen stood still: frozen, choked, or at the limit of its prediction. Undefined without frames. */
export function standstillsOf({ frame }: PlayerEvents, settings: MatchSettings): Standstill[] | undefined {
  const changes = frame.flatMap(({ at, waveStep }, index) =>
    waveStep === undefined || waveStep === frame[index - 1]?.waveStep ? [] : { at, step: waveStep },
  );
  if (changes.length === 0) return undefined;
  const end = { at: frame[frame.length - 1].at, step: 0 };
  return pairs([...changes, end]).flatMap(([{ step }, next]) =>
    Math.min(stepAt(settings, next.at), settings.endStep ?? Infinity) - step > USUAL_LAG_IN_STEPS
      ? { until: Math.round(next.at), step }
      : [],
  );
}
