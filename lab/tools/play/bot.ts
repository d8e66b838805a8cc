import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientEvent, type GameModule, type PlayerPlan, scheduleScript } from '../../../clients/internal.ts';
import { joinMatch } from '../../../clients/node/internal.ts';
import type { Address } from '../../runners/browser/index.ts';

export interface Bot {
  /** Plays its script to the end of the match. `origin` is in ms since the epoch. Rejects if the game throws. */
  play(origin: number, emit: (event: ClientEvent) => void): Promise<void>;
  close(): void;
}

/** A scripted player in this process. It simulates the match too, so that a person's hashes are checked. */
export async function joinBot(module: GameModule, plan: PlayerPlan, token: string, link: Address): Promise<Bot> {
  const script = scheduleScript(module, plan);
  const { client, ended, close } = await joinMatch(module.game, { relay: { udp: link }, token });
  const stopped = new AbortController();
  ended.finally(() => stopped.abort()).catch(() => undefined);

  async function runScript(origin: number, emit: (event: ClientEvent) => void): Promise<void> {
    const matchTime = (): number => performance.timeOrigin + performance.now() - origin;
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

  const play: Bot['play'] = async (origin, emit) => {
    await runScript(origin, emit).catch((error) => {
      if (!stopped.signal.aborted) throw error;
    });
    await ended;
  };
  return { play, close };
}
