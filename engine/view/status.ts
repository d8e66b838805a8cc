import { type MatchSettings, stepLength } from '../settings.ts';

export type StatusCause =
  'connecting' | 'relay silent' | 'catching up' | 'commands too late' | 'long round trip' | 'device too slow';

export type ConnectionStatus =
  { readonly quality: 'good' } | { readonly quality: 'poor' | 'unplayable'; readonly cause: StatusCause };

export interface Vitals {
  /** All in ms: since the last packet, the smoothed round trip, and how far the latest wave is behind the present. */
  readonly silence: number;
  readonly rtt: number;
  readonly waveLag: number;
  /** The player's own, in steps. */
  readonly inputDelay: number;
  /** Of the latest commands. */
  readonly lateShare: number;
  readonly isCatchingUp: boolean;
}

/** Each cause with its measure, and the levels at which play is poor and unplayable. */
export function judgeConnection(vitals: Vitals, settings: MatchSettings): ConnectionStatus {
  const step = stepLength(settings);
  const longestRtt = 2 * (settings.timeout + (vitals.inputDelay + 1) * step);
  const levels: [StatusCause, number, number, number][] = [
    ['relay silent', vitals.silence, 400, 1000],
    ['catching up', Number(vitals.isCatchingUp), 0, 0],
    ['long round trip', vitals.rtt, longestRtt / 2, longestRtt],
    ['commands too late', vitals.lateShare, 0.05, 0.5],
    ['device too slow', vitals.waveLag, 150 + step, 1000 + step],
  ];
  const unplayable = levels.find(([, measure, , limit]) => measure > limit);
  if (unplayable) return { quality: 'unplayable', cause: unplayable[0] };
  const poor = levels.find(([, measure, limit]) => measure > limit);
  return poor ? { quality: 'poor', cause: poor[0] } : { quality: 'good' };
}
