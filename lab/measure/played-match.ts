import { encodeReplay, type GameModule } from '../../engine/internal.ts';
import type { MatchPlan, Plan, RunnerName } from '../plan/match-plan.ts';
import type { MatchRecord, Runner } from '../runners/runner.ts';
import { failedMatch, type MatchMeasurement, measureMatch, replayOf } from './index.ts';

export interface PlayedMatch {
  readonly measurement: MatchMeasurement;
  /** Null if the match left nothing. */
  readonly replay: Uint8Array | null;
  /** Null in `sim`, where playing the plan gives it again. */
  readonly record: MatchRecord | null;
}

/** A runner that measures what it has played. */
export type MeasuringRunner = Runner<Plan, PlayedMatch>;

export function playedMatch(
  plan: MatchPlan,
  record: MatchRecord,
  { game, outcomes }: GameModule,
  runner: RunnerName,
): PlayedMatch {
  return {
    measurement: measureMatch(plan, record, game, runner, outcomes),
    replay: encodeReplay(replayOf(plan, record, game)),
    record: runner === 'sim' ? null : record,
  };
}

export function crashedMatch(plan: Plan, cause: unknown): PlayedMatch {
  const reason = cause instanceof Error ? `The match crashed: ${cause.stack ?? cause.message}` : String(cause);
  return { measurement: failedMatch(plan, reason), replay: null, record: null };
}

/** How often a match is played before the host's disturbance makes it invalid. */
export const ATTEMPTS = 3;

/** Plays a match in real time, and again while the host disturbs it. */
export async function playUndisturbed(
  plan: Plan,
  signal: AbortSignal | undefined,
  play: () => Promise<PlayedMatch>,
): Promise<PlayedMatch> {
  try {
    for (let attempt = 1; ; attempt++) {
      const played = await play();
      if (played.measurement.disturbed && attempt < ATTEMPTS && !signal?.aborted) continue;
      if (attempt === 1) return played;
      const warnings = [
        ...played.measurement.warnings,
        `It was played ${attempt} times, because the host disturbed it.`,
      ];
      return { ...played, measurement: { ...played.measurement, warnings } };
    }
  } catch (error) {
    return crashedMatch(plan, error);
  }
}
