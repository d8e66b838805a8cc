import { sum } from 'd3-array';
import { type Game, type GameModule, stepLength } from '../../engine/internal.ts';
import type { Status } from '../../reports/index.ts';
import type { MatchPlan, Plan, RunnerName } from '../plan/match-plan.ts';
import type { MatchRecord } from '../runners/runner.ts';
import { outsideCheckedRange } from '../runners/sim/index.ts';
import { type Convergence, checkConvergence, describeDesync, type MatchDesync } from './convergence.ts';
import {
  measurePlayer,
  type PlayerMeasurement,
  type SortedMatch,
  sortedMatch,
  unmeasuredPlayer,
} from './measure-player.ts';
import { NOTHING_MEASURED, pool } from './tally.ts';
import { type Findings, findingsOf } from './validity.ts';
import { DESYNC_SEVERITY, type MatchMoment, worstMoment } from './worst-moment.ts';

/** All that is kept of a match. It is small, and survives `structuredClone`. */
export interface MatchMeasurement {
  readonly seed: number;
  readonly status: Status;
  readonly reasons: readonly string[];
  /** The host disturbed it and nothing worse happened, so playing it again may help. */
  readonly disturbed: boolean;
  readonly warnings: readonly string[];
  readonly modelled: readonly string[];
  readonly finalHash: string | null;
  readonly desync: MatchDesync | null;
  readonly worst: MatchMoment | null;
  readonly players: readonly PlayerMeasurement[];
  readonly spectators?: readonly PlayerMeasurement[];
}

function modelledIn({ plan, record, runner, events }: SortedMatch): string[] {
  const approximations = record.players.flatMap(({ link }) => link?.approximations ?? []);
  if (runner !== 'sim') return [...new Set(approximations)];
  const costed = events.some(({ simulatorWindow }) => simulatorWindow.some(({ work }) => work !== null));
  const cpu = costed
    ? "CPU cost is modelled from the game's cost model, not measured."
    : 'The game has no cost model, so its work takes no time and CPU cost is not reported.';
  const time = 'Time is virtual, and the link and the transport are modelled.';
  return [...new Set([time, cpu, ...approximations, ...outsideCheckedRange(plan)])];
}

function statusOf({ desync, failure }: Convergence, { failed, invalid }: Findings): Status {
  if (desync) return 'desync';
  if (failure || failed.length > 0) return 'failed';
  return invalid.length > 0 ? 'invalid' : 'ok';
}

function engineHints({ players }: MatchPlan, runner: RunnerName): string[] {
  if (runner === 'sim' || players.every(({ browser }) => !browser)) return [];
  return ['Browsers differ in Math.sin, Math.pow and their like. `zerolag synctest --browsers` names such calls.'];
}

function desyncMoment(plan: MatchPlan, { player, step }: MatchDesync): MatchMoment {
  const at = Math.round(step * stepLength(plan.settings));
  return {
    player: player !== null && player < plan.players.length ? player : 0,
    at,
    what: `a desync at step ${step}`,
    severity: DESYNC_SEVERITY,
  };
}

/** Turns what any runner recorded into metrics and a status. Without `game`, only the relay's hash checks count. */
export function measureMatch(
  plan: MatchPlan,
  record: MatchRecord,
  game: Game | null,
  runner: RunnerName,
  outcomes?: GameModule['outcomes'],
): MatchMeasurement {
  const convergence = checkConvergence(plan, record, game && { game, outcomes });
  const { desync, failure, hashChecks, finalHash, finalStep } = convergence;
  const match = sortedMatch(plan, record, runner, finalStep);
  const players = match.plan.players.map((_, player) => {
    const own = measurePlayer(match, player, hashChecks[player]);
    return { ...own, tally: pool([own.tally, convergence.outcomes.seats[player] ?? NOTHING_MEASURED]) };
  });
  const spectators = players.splice(plan.players.length);
  const findings = findingsOf(match, sum(hashChecks));
  const status = statusOf(convergence, findings);
  const reasons = [desync && describeDesync(desync, plan), ...findings.failed, failure, ...findings.invalid];
  return {
    seed: plan.settings.seed,
    status,
    reasons: reasons.filter((reason) => reason !== null),
    disturbed: status === 'invalid' && record.disturbances.length > 0,
    warnings: [...findings.warnings, ...(record.warnings ?? []), ...(desync ? engineHints(plan, runner) : [])],
    modelled: modelledIn(match),
    finalHash,
    desync,
    worst: desync
      ? desyncMoment(plan, desync)
      : worstMoment(
          match,
          players.flatMap(({ moments }) => moments),
        ),
    players,
    ...(spectators.length > 0 && { spectators }),
  };
}

/** A match that left no record at all, as when its thread died. */
export function failedMatch({ settings, players }: Plan, reason: string): MatchMeasurement {
  return {
    ...{ seed: settings.seed, status: 'failed', reasons: [reason], disturbed: false, warnings: [], modelled: [] },
    ...{ finalHash: null, desync: null, worst: null },
    players: players.map(({ client }) => unmeasuredPlayer(client.measured)),
  };
}
