import { InputError } from '../../exit.ts';
import { bundleGame } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { openStagedRunner, type StagedOptions, type StagedRunner } from '../browser/staged-runner.ts';
import { reachAgents } from './agents.ts';
import { containerStage } from './container-stage.ts';
import { startContainers } from './containers.ts';

export { composeVersion, engineVersion } from './prerequisites.ts';

/** Plays one match at a time, since a hop carries one link. */
export async function openDockerRunner(
  plans: readonly MatchPlan[],
  options: StagedOptions & { signal?: AbortSignal } = {},
): Promise<StagedRunner> {
  if (plans.some(({ transport }) => transport === 'udp')) {
    throw new InputError('A browser cannot send UDP. Use `transport: webrtc`, or `--runner sim`.');
  }
  const simulated = new Set(plans.filter((plan) => plan.relaySimulates).map((plan) => plan.game));
  const games = await Promise.all([...simulated].map((game) => bundleGame(game)));
  const players = plans.reduce((most, plan) => Math.max(most, plan.players.length), 1);
  const stage = await containerStage(await reachAgents(await startContainers(players, options.signal)), games);
  return openStagedRunner('docker', stage, plans, { ...options, capacity: 1 });
}

/** Starts the containers as a run would, tries netem in them, and removes them. Throws `InputError` if it fails. */
export async function tryNetem(): Promise<void> {
  await (await reachAgents(await startContainers(1))).close();
}
