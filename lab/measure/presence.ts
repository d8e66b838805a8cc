import type { PlayerPlan, Span } from '../../clients/internal.ts';
import { histogramOf, type Timeline } from '../../reports/index.ts';
import type { PlayerEvents } from './player-events.ts';
import type { Tally } from './tally.ts';

/** The parts of the measured time for which a client's figures count. */
export interface Presence {
  /** From its first packet to its leaving. */
  readonly connected: Span;
  /** From its first view of the present to its leaving. */
  readonly seeing: Span;
}

export function presenceOf(
  { measured, joinAt, leaveAt = measured.to }: PlayerPlan,
  { joined, frame }: PlayerEvents,
): Presence {
  const to = Math.min(leaveAt, measured.to);
  const since = (time: number): Span => ({ from: Math.min(Math.max(time, measured.from), to), to });
  return {
    connected: since(joinAt ?? 0),
    seeing: since(joinAt === undefined ? 0 : ((frame[0] ?? joined[0])?.at ?? to)),
  };
}

/** One who never got in counts with the time that it had, so that a threshold cannot pass on the others alone. */
export function joinTally({ measured, joinAt, leaveAt = measured.to }: PlayerPlan, { joined }: PlayerEvents): Tally {
  if (joinAt === undefined) return { scalars: {}, histograms: { joinTime: histogramOf([]) } };
  const took = joined[0]?.took ?? Math.max(0, Math.min(leaveAt, measured.to) - joinAt);
  return { scalars: {}, histograms: { joinTime: histogramOf([took]) } };
}

export function stayOf(
  { measured, joinAt, leaveAt }: PlayerPlan,
  { connected, seeing }: Presence,
): Pick<Timeline, 'stay'> {
  if (joinAt === undefined && leaveAt === undefined) return {};
  const [from, joinedAt, to] = [connected.from, seeing.from, seeing.to].map((time) => Math.round(time - measured.from));
  return { stay: { from, joinedAt, to } };
}
