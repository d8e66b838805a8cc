import { pairs, sum } from 'd3-array';
import type { Span } from '../../../clients/internal.ts';
import { histogramOf } from '../../../reports/index.ts';
import type { ForeignPlan } from '../../plan/match-plan.ts';
import type { ForeignPlayerRecord, ForeignRecord, ScriptedPageReport } from '../../runners/live/foreign-record.ts';
import { slowdownMiss } from '../device-checks.ts';
import { failedMatch, type MatchMeasurement } from '../measure-match.ts';
import { isIn, secondsOf } from '../player-events.ts';
import type { Tally } from '../tally.ts';
import { bypasses, deviceMisses, warningsOf } from './findings.ts';
import { type Examined, measureProbedMatch } from './probed-match.ts';
import { windowsWithWorkers, workerFindings } from './workers.ts';

function pageTally({ frames, windows, slowdown }: ScriptedPageReport, measured: Span): Tally {
  const frameTimes = pairs(frames).flatMap(([last, at]) => (isIn(measured, at) ? [at - last] : []));
  return {
    scalars: {
      'device.slowdown': [slowdown ?? 1, 1],
      // The browser does not tell the throttle's waiting from the work.
      ...(slowdown === null && { hostCpuMsPerSecond: [sum(windows, ({ busy }) => busy), secondsOf(measured)] }),
    },
    histograms: { frameTime: histogramOf(frameTimes) },
  };
}

function examine(record: ForeignPlayerRecord, { client: plan, link: asked }: ForeignPlan['players'][number]): Examined {
  const { device, measured } = plan;
  const { gateway, link } = record;
  const page = { ...record.page, windows: windowsWithWorkers(record.page) };
  const ofWorkers = workerFindings(page.workers, plan);
  // The browser's throttle needs a core of its own, so it too misses when the host is busy.
  const isPageDisturbed = slowdownMiss('page', page.slowdown ?? 1, device.slowdown) !== null;
  return {
    client: page,
    bytes: gateway.measured,
    link,
    own: pageTally(page, measured),
    voids: bypasses(record, asked),
    misses: [...deviceMisses(device, record), ...ofWorkers.misses],
    disturbed: ofWorkers.misses.length > 0 ? ofWorkers.disturbed : isPageDisturbed,
    warnings: [...warningsOf(record), ...ofWorkers.warnings],
  };
}

/** Turns a match of a game in a page, on another netcode, into metrics and a status. */
export function measureForeignMatch(plan: ForeignPlan, record: ForeignRecord): MatchMeasurement {
  const { warnings = [] } = record;
  if ('failure' in record) return { ...failedMatch(plan, record.failure), warnings };
  const examined = record.players.map((own, player) => examine(own, plan.players[player]));
  return measureProbedMatch(plan, examined, warnings);
}
