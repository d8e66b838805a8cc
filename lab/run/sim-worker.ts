import { threadId } from 'node:worker_threads';
import type { GameModule } from '../../clients/internal.ts';
import type { Game } from '../../engine/internal.ts';
import { type PlayedMatch, playedMatch } from '../measure/played-match.ts';
import { loadGame } from '../plan/games/index.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { EXITED, STEPS, THREAD } from './pulse.ts';

export interface SimTask {
  readonly plan: MatchPlan;
  readonly pulse: Int32Array;
}

const modules = new Map<string, GameModule>();
let pulse: Int32Array = new Int32Array(3);

process.on('exit', () => Atomics.store(pulse, EXITED, 1));

function counting(module: GameModule): GameModule {
  const step: Game['step'] = (state, commands, context) => {
    pulse[STEPS]++;
    module.game.step(state, commands, context);
  };
  return { ...module, game: { ...module.game, step } };
}

export default async function play(task: SimTask): Promise<PlayedMatch> {
  const { plan } = task;
  pulse = task.pulse;
  pulse[THREAD] = threadId;
  const module = modules.get(plan.game) ?? counting(await loadGame(plan.game));
  modules.set(plan.game, module);
  pulse[STEPS] = 1;
  return playedMatch(plan, simulateMatch(plan, module), module, 'sim');
}
