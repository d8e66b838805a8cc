import type { Span } from '../../clients/internal.ts';
import { histogramOf } from '../../reports/index.ts';
import type { Ledger } from './ledger.ts';
import { during, isIn, type PlayerEvents } from './player-events.ts';
import { shortfall } from './shortfall.ts';
import type { Quotient, Tally } from './tally.ts';

export interface Viewer {
  readonly player: number;
  readonly events: PlayerEvents;
  readonly measured: Span;
  readonly staleness: Float64Array;
}

function frameTimes({ events, measured }: Viewer): number[] {
  const times: number[] = [];
  for (let index = 1; index < events.frame.length; index++) {
    const { at } = events.frame[index];
    if (isIn(measured, at)) times.push(at - events.frame[index - 1].at);
  }
  return times;
}

function correctionsSeen({ events, measured }: Viewer): number[] {
  const distances: number[] = [];
  for (const { at, corrections } of events.frame) {
    if (corrections && isIn(measured, at)) for (const distance of corrections) distances.push(distance);
  }
  return distances;
}

function unshownRate({ events, measured }: Viewer, ledgers: readonly Ledger[]): Quotient {
  const shown = new Set(events.shown.map(({ player, sequence }) => ledgers[player]?.issued.get(sequence)));
  const due = ledgers.flatMap(({ issued, ran }) =>
    [...issued.values()].filter(({ sequence, scheduledAt }) => ran.has(sequence) && isIn(measured, scheduledAt)),
  );
  return shortfall(due, (command) => shown.has(command), measured);
}

/** What a player's frames showed. A latency is filed under the player who saw the command. */
export function viewTally(viewer: Viewer, ledgers: readonly Ledger[]): Tally {
  const { player, events, measured } = viewer;
  const own: number[] = [];
  const others: number[] = [];
  for (const shown of events.shown) {
    const command = ledgers[shown.player]?.issued.get(shown.sequence);
    // Two threads' clocks may disagree by a hair.
    if (command && command.scheduledAt >= measured.from)
      (shown.player === player ? own : others).push(Math.max(0, shown.at - command.scheduledAt));
  }
  return {
    scalars: {
      revokedEffects: [during(measured, events.effectRevoked).length],
      unshownRate: unshownRate(viewer, ledgers),
    },
    histograms: {
      staleness: histogramOf(viewer.staleness),
      deliveryLatency: histogramOf(others),
      inputLatency: histogramOf(own),
      correction: histogramOf(correctionsSeen(viewer)),
      frameTime: histogramOf(frameTimes(viewer)),
    },
  };
}
