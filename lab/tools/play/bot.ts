import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientEvent, type GameModule, type PlayerPlan, scheduleScript } from '../../../clients/internal.ts';
import { joinMatch } from '../../../clients/node/internal.ts';
import { epochNow, FirstFailure } from '../../host/waiting.ts';
import type { Player } from '../../runners/live/parts.ts';

/** A scripted player in this process. It simulates the match too, so that a person's hashes are checked. */
export async function botPlayer(
  module: GameModule,
  plan: PlayerPlan,
  joining: Parameters<typeof joinMatch>[1],
  emit: (event: ClientEvent) => void,
): Promise<Player<void>> {
  const script = scheduleScript(module, plan);
  const { client, ended, close } = await joinMatch(module.game, joining);
  const failure = new FirstFailure();
  ended.catch(failure.report);
  const stopped = new AbortController();
  ended.finally(() => stopped.abort()).catch(() => undefined);

  async function runScript(origin: number): Promise<void> {
    const matchTime = (): number => epochNow() - origin;
    for (const { at: scheduledAt, command, args } of script) {
      if (scheduledAt > matchTime()) await sleep(scheduledAt - matchTime(), null, { signal: stopped.signal });
      const issued = client.issue(command, args, performance.now());
      if (!issued) continue;
      const { late } = module.game.commands[command];
      emit({
        kind: 'issued',
        at: matchTime(),
        sequence: issued.sequence,
        command,
        late,
        step: issued.step,
        scheduledAt,
      });
    }
  }

  // It has greeted the relay already, and its events are all that it reports.
  const done = async (): Promise<void> => {};
  return {
    ...{ connect: done, join: done, report: done },
    async start(origin) {
      runScript(origin).catch((error) => stopped.signal.aborted || failure.report(error));
    },
    failure: () => failure.happened,
    finished: () => failure.unless(ended),
    close: async () => close(),
  };
}
