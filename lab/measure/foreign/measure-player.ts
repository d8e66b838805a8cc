import { greatest, pairs, sum } from 'd3-array';
import type { Span } from '../../../clients/internal.ts';
import { formatFigure, histogramOf, type Timeline } from '../../../reports/index.ts';
import type { ForeignPlayerRecord, ScriptedPageReport } from '../../runners/live/foreign-record.ts';
import { linkScalars, type PlayerMeasurement, withoutSeconds } from '../measure-player.ts';
import { during, isIn, secondsOf, windowsIn } from '../player-events.ts';
import type { Tally } from '../tally.ts';
import { brief, linkTimeline } from '../timeline.ts';
import type { MatchMoment } from '../worst-moment.ts';
import type { Latencies } from './commands.ts';

/** In ms. It only ranks rollbacks against each other: the game's own step is not known. */
const USUAL_STEP = 1000 / 60;

export interface PlayerEvidence extends ForeignPlayerRecord {
  readonly player: number;
  readonly measured: Span;
  readonly latencies: Latencies;
  readonly hashChecks: number | null;
}

/** What the game did not report is left out. */
function tallyOf({ page, gateway, link, measured, latencies, hashChecks }: PlayerEvidence): Tally {
  const seconds = secondsOf(measured);
  const busy = sum(page.windows, (window) => window.busy);
  const rollbacks = page.rollbacks && during(measured, page.rollbacks);
  const frameTimes = pairs(page.frames).flatMap(([last, at]) => (isIn(measured, at) ? [at - last] : []));
  return {
    scalars: {
      ...linkScalars(link),
      playedShare: [seconds, seconds],
      unshownRate: latencies.unshownRate,
      bytesUpPerSecond: [gateway.measured.up, seconds],
      bytesDownPerSecond: [gateway.measured.down, seconds],
      cpuMsPerSecond: [busy, seconds],
      'device.slowdown': [page.slowdown ?? 1, 1],
      // The browser does not tell the throttle's waiting from the work.
      ...(page.slowdown === null && { hostCpuMsPerSecond: [busy, seconds] }),
      ...(rollbacks && { rollbacksPerSecond: [rollbacks.length, seconds] }),
      ...(page.issued.length > 0 && { 'commands.issued': [during(measured, page.issued).length] }),
      ...(hashChecks !== null && { hashChecks: [hashChecks] }),
    },
    histograms: {
      frameTime: histogramOf(frameTimes),
      'link.rtt': histogramOf(during(measured, page.roundTrips).map(({ rtt }) => rtt)),
      ...(rollbacks && { rollbackDepth: histogramOf(rollbacks.map(({ depth }) => depth)) }),
      ...(latencies.own && { inputLatency: histogramOf(latencies.own) }),
      ...(latencies.others && { deliveryLatency: histogramOf(latencies.others) }),
    },
  };
}

function timelineOf({ page, link, measured }: PlayerEvidence): Timeline {
  const ofLink = linkTimeline(link, measured);
  const seconds = ofLink.delayUp.map((_, index) => {
    const from = measured.from + 1000 * index;
    return { from, to: Math.min(from + 1000, measured.to) };
  });
  const rollbacks = page.rollbacks ? seconds.map((second) => during(second, page.rollbacks ?? [])) : [];
  const cpuIn = (second: Span): number => sum(windowsIn(second, page.windows), ({ busy }) => busy) / secondsOf(second);
  return {
    ...ofLink,
    ...{ waves: [], cancelled: [], deferred: [], staleness: [] },
    rollbacks: rollbacks.map(({ length }) => length),
    depth: rollbacks.map((inSecond) => greatest(inSecond, ({ depth }) => depth)?.depth ?? 0),
    cpu: seconds.map((second) => brief(cpuIn(second))),
  };
}

function deepestRollback({ rollbacks }: ScriptedPageReport, player: number, measured: Span): MatchMoment[] {
  const deepest = greatest(during(measured, rollbacks ?? []), ({ depth }) => depth);
  if (!deepest) return [];
  const what = `a rollback of ${formatFigure(deepest.depth, 'steps')}`;
  return [{ player, at: Math.round(deepest.at), what, severity: Math.ceil(deepest.depth * USUAL_STEP) }];
}

export function measureForeignPlayer(evidence: PlayerEvidence): PlayerMeasurement {
  return {
    tally: tallyOf(evidence),
    timeline: timelineOf(evidence),
    link: withoutSeconds(evidence.link),
    moments: deepestRollback(evidence.page, evidence.player, evidence.measured),
  };
}
