import { greatest, rollup, sum } from 'd3-array';
import type { Span } from '../../../clients/internal.ts';
import type { LinkAchieved } from '../../../netem/index.ts';
import { formatFigure, histogramOf, type Timeline } from '../../../reports/index.ts';
import type { Bytes, ClientReport } from '../../runners/live/foreign-record.ts';
import { linkScalars, type PlayerMeasurement, withoutSeconds } from '../measure-player.ts';
import { during, secondsOf, windowsIn } from '../player-events.ts';
import { gameTally, pool, type Tally } from '../tally.ts';
import { brief, linkTimeline } from '../timeline.ts';
import type { MatchMoment } from '../worst-moment.ts';
import type { Latencies } from './commands.ts';

/** In ms. It only ranks rollbacks against each other: the game's own step is not known. */
const USUAL_STEP = 1000 / 60;

/** What one player left behind, in a page or native. */
export interface Evidence {
  readonly client: ClientReport;
  /** In the measured time. */
  readonly bytes: Bytes;
  readonly link: LinkAchieved;
  /** What only this kind of player has. */
  readonly own: Tally;
}

interface PlayerEvidence extends Evidence {
  readonly player: number;
  readonly measured: Span;
  readonly latencies: Latencies;
  readonly hashChecks: number | null;
}

/** What the game did not report is left out. */
function tallyOf({ client, bytes, link, measured, latencies, hashChecks }: PlayerEvidence): Tally {
  const seconds = secondsOf(measured);
  const busy = sum(client.windows, (window) => window.busy);
  const rollbacks = client.rollbacks && during(measured, client.rollbacks);
  return {
    scalars: {
      ...linkScalars(link),
      playedShare: [seconds, seconds],
      unshownRate: latencies.unshownRate,
      bytesUpPerSecond: [bytes.up, seconds],
      bytesDownPerSecond: [bytes.down, seconds],
      cpuMsPerSecond: [busy, seconds],
      ...(rollbacks && { rollbacksPerSecond: [rollbacks.length, seconds] }),
      ...(client.issued.length > 0 && { 'commands.issued': [during(measured, client.issued).length] }),
      ...(hashChecks !== null && { hashChecks: [hashChecks] }),
    },
    histograms: {
      'link.rtt': histogramOf(during(measured, client.roundTrips).map(({ rtt }) => rtt)),
      ...(rollbacks && { rollbackDepth: histogramOf(rollbacks.map(({ depth }) => depth)) }),
      ...(latencies.own && { inputLatency: histogramOf(latencies.own) }),
      ...(latencies.others && { deliveryLatency: histogramOf(latencies.others) }),
    },
  };
}

/** A figure that was given only outside the measured time has no samples. */
function measuresOf({ client, measured }: PlayerEvidence): Tally {
  const valuesOf = (samples: ClientReport['measures']): number[] => during(measured, samples).map(({ value }) => value);
  return gameTally(rollup(client.measures, valuesOf, ({ name }) => name));
}

function timelineOf({ client, link, measured }: PlayerEvidence): Timeline {
  const ofLink = linkTimeline(link, measured);
  const seconds = ofLink.delayUp.map((_, index) => {
    const from = measured.from + 1000 * index;
    return { from, to: Math.min(from + 1000, measured.to) };
  });
  const rollbacks = client.rollbacks ? seconds.map((second) => during(second, client.rollbacks ?? [])) : [];
  const cpuIn = (second: Span): number =>
    sum(windowsIn(second, client.windows), ({ busy }) => busy) / secondsOf(second);
  return {
    ...ofLink,
    ...{ waves: [], cancelled: [], deferred: [], staleness: [] },
    rollbacks: rollbacks.map(({ length }) => length),
    depth: rollbacks.map((inSecond) => greatest(inSecond, ({ depth }) => depth)?.depth ?? 0),
    cpu: seconds.map((second) => brief(cpuIn(second))),
  };
}

function deepestRollback({ rollbacks }: ClientReport, player: number, measured: Span): MatchMoment[] {
  const deepest = greatest(during(measured, rollbacks ?? []), ({ depth }) => depth);
  if (!deepest) return [];
  const what = `a rollback of ${formatFigure(deepest.depth, 'steps')}`;
  return [{ player, at: Math.round(deepest.at), what, severity: Math.ceil(deepest.depth * USUAL_STEP) }];
}

export function measureForeignPlayer(evidence: PlayerEvidence): PlayerMeasurement {
  return {
    tally: pool([tallyOf(evidence), measuresOf(evidence), evidence.own]),
    timeline: timelineOf(evidence),
    link: withoutSeconds(evidence.link),
    moments: deepestRollback(evidence.client, evidence.player, evidence.measured),
  };
}
