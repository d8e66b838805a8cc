import pLimit from 'p-limit';
import { type Game, matchRules } from '../../../engine/internal.ts';
import { loadGame } from '../../plan/games/index.ts';
import type { MatchPlan, RunnerName } from '../../plan/match-plan.ts';
import type { Runner } from '../runner.ts';
import { bundleClient, type ClientBundles } from './bundles.ts';
import { type ConductedMatch, conduct } from './conductor.ts';
import type { Stage } from './stage.ts';

export interface StagedOptions {
  /** Whether to profile each player's Worker. */
  readonly profile?: boolean;
  /** How many matches may run at once, while none is disturbed. 1 by default. */
  readonly capacity?: number;
  /** Gives up opening, where that takes long. */
  readonly signal?: AbortSignal;
}

/** A runner in real time. */
export interface StagedRunner extends Runner {
  /** The speed of its CPU, which device profiles are slowed from. */
  readonly score: number;
  play(plan: MatchPlan, signal?: AbortSignal): Promise<ConductedMatch>;
}

interface PreparedGame extends ClientBundles {
  readonly game: Game;
}

async function prepareGame(path: string): Promise<PreparedGame> {
  const { game } = await loadGame(path);
  return { game, ...(await bundleClient(path)) };
}

/** Plays matches on a stage, which it closes in the end, and also if it cannot open. */
export async function openStagedRunner(
  name: RunnerName,
  stage: Stage,
  plans: readonly MatchPlan[],
  { profile = false, capacity = 1 }: StagedOptions = {},
): Promise<StagedRunner> {
  const games = new Map<string, Promise<PreparedGame>>();
  const prepared = (path: string): Promise<PreparedGame> => {
    const game = games.get(path) ?? prepareGame(path);
    games.set(path, game);
    return game;
  };
  const turns = pLimit(capacity);

  async function play(plan: MatchPlan, signal?: AbortSignal): Promise<ConductedMatch> {
    const { game, scripts, explain } = await prepared(plan.game);
    const concurrency = turns.concurrency;
    const production = { name: game.name, rules: matchRules(game, plan.settings), scripts, profile };
    const match = await conduct(stage, plan, production, signal);
    // The host has shown that it cannot bear so many, and a retry should not meet the same crowd.
    if (match.disturbances.length > 0) turns.concurrency = Math.min(turns.concurrency, Math.ceil(concurrency / 2));
    return { ...match, failure: match.failure && explain(match.failure) };
  }

  try {
    await Promise.all(plans.map(({ game }) => prepared(game)));
    const score = await stage.players.score();
    return { name, capacity, score, play: (plan, signal) => turns(play, plan, signal), close: () => stage.close() };
  } catch (error) {
    await stage.close();
    throw error;
  }
}
