import { least, median } from 'd3-array';
import { epochNow } from './waiting.ts';

const PROBES = 16;

/** In ms. */
export interface ClockLead {
  /** How far the other clock is ahead of the lab's. */
  readonly lead: number;
  /** The most by which that can be wrong. */
  readonly error: number;
  /** The median time that an answer took. */
  readonly roundTrip: number;
}

/** Compares another machine's clock with the lab's. The probe with the shortest round trip errs least. */
export async function clockLeadOf(now: () => Promise<number>): Promise<ClockLead> {
  const probes: { lead: number; roundTrip: number }[] = [];
  while (probes.length < PROBES) {
    const sent = epochNow();
    const there = await now();
    const roundTrip = epochNow() - sent;
    probes.push({ lead: there - (sent + roundTrip / 2), roundTrip });
  }
  const best = least(probes, ({ roundTrip }) => roundTrip) ?? probes[0];
  return { lead: best.lead, error: best.roundTrip / 2, roundTrip: median(probes, ({ roundTrip }) => roundTrip) ?? 0 };
}
