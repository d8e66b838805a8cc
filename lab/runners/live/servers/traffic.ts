import type { Span } from '../../../../clients/internal.ts';
import { sleepUntil } from '../../../host/waiting.ts';
import type { Bytes, Traffic } from '../foreign-record.ts';

/** Gives each player's traffic, from their gateways' last counts. */
export type TrafficUpTo = (totals: readonly Bytes[]) => Traffic[];

const between = (from: Bytes, to: Bytes): Bytes => ({ up: to.up - from.up, down: to.down - from.down });

/** Reads the gateways' counts, by player, until the measured time is over. */
export async function followTraffic(read: () => Bytes[], origin: number, measured: Span): Promise<TrafficUpTo> {
  const [atStart, atFrom, atTo] = await Promise.all(
    [0, measured.from, measured.to].map((at) => sleepUntil(origin + at).then(read)),
  );
  return (totals) =>
    totals.map((total, player) => ({
      measured: between(atFrom[player], atTo[player]),
      played: between(atStart[player], total),
    }));
}
