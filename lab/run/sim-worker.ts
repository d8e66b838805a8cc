import { threadId } from 'node:worker_threads';
import type { GameModule } from '../../clients/internal.ts';
import type { Game } from '../../engine/internal.ts';
import { type PlayedMatch, playedMatch } from '../measure/played-match.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { EXITED, STEPS, THREAD } from './pulse.ts';

export interface SimTask {
  readonly plan: MatchPlan;
  /** Of the game's bundle, which the main thread has checked. A worker thus loads no bundler and no schema. */
  readonly gameUrl: string;
  readonly pulse: Int32Array;
}

const modules = new Map<string, GameModule>();
let pulse: Int32Array = new Int32Array(3);

process.setSourceMapsEnabled(true);
process.on('exit', () => Atomics.store(pulse, EXITED, 1));

/** The game, with each of its steps counted in the pulse. */
async function load(url: string): Promise<GameModule> {
  const module: GameModule = (await import(url)).default;
  await module.game.init?.();
  const step: Game['step'] = (state, commands, context) => {
    pulse[STEPS]++;
    module.game.step(state, commands, context);
  };
  return { ...module, game: { ...module.game, step } };
}

export default async function play(task: SimTask): Promise<PlayedMatch> {
  const { plan, gameUrl } = task;
  pulse = task.pulse;
  pulse[THREAD] = threadId;
  const module = modules.get(gameUrl) ?? (await load(gameUrl));
  modules.set(gameUrl, module);
  pulse[STEPS] = 1;
  return playedMatch(plan, simulateMatch(plan, module), module, 'sim');
}
