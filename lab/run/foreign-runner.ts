import { measureForeignMatch } from '../measure/foreign/measure-match.ts';
import { type MeasuringRunner, playUndisturbed } from '../measure/played-match.ts';
import type { ForeignPlan } from '../plan/match-plan.ts';
import { conductForeign } from '../runners/foreign/conductor.ts';
import { localForeignStage } from '../runners/foreign/local-stage.ts';

/** For a game on another netcode. It plays one match at a time, since the server's port may be fixed. */
export async function openForeignRunner(
  name: 'browser' | 'docker',
  plans: readonly ForeignPlan[],
  signal?: AbortSignal,
): Promise<MeasuringRunner> {
  const stage =
    name === 'browser'
      ? await localForeignStage()
      : await (await import('../runners/docker/foreign-stage.ts')).containerForeignStage(plans, signal);
  return {
    name,
    capacity: 1,
    score: stage.score,
    play: (plan: ForeignPlan, signal) =>
      playUndisturbed(plan, signal, async () => {
        const record = await conductForeign(stage, plan, signal);
        return { measurement: measureForeignMatch(plan, record), replay: null, record: null };
      }),
    close: () => stage.close(),
  };
}
