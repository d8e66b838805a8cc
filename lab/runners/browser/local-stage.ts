import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../exit.ts';
import { bundleGameTo } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { type ChromiumPlayers, chromiumPlayers } from './chromium-players.ts';
import { type LocalRelay, localRelay } from './local-relay.ts';
import { proxyLinks } from './proxy-links.ts';
import type { Stage } from './stage.ts';
import { openStagedRunner, type StagedOptions, type StagedRunner } from './staged-runner.ts';

export interface LocalStage extends Stage {
  readonly relay: LocalRelay;
  readonly players: ChromiumPlayers;
}

/** More matches than this would crowd the one relay and the one thread of the proxies. */
const MAX_CAPACITY = 8;

function mostPlayers(plans: readonly MatchPlan[]): number {
  return plans.reduce((most, plan) => Math.max(most, plan.players.length), 1);
}

/** Starts a relay process and a browser on this host, ready for `capacity` such matches at once. */
export async function localStage(plans: readonly MatchPlan[], capacity = 1): Promise<LocalStage> {
  const folder = await mkdtemp(join(tmpdir(), 'zerolag-stage-'));
  const simulated = [...new Set(plans.filter((plan) => plan.relaySimulates).map((plan) => plan.game))];
  const bundles = simulated.map((_, index) => join(folder, `game-${index}.mjs`));
  const relay = localRelay(bundles);
  const players = chromiumPlayers();
  const close = async (): Promise<void> => {
    await Promise.allSettled([players.close(), relay.close()]);
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await Promise.all(simulated.map((game, index) => bundleGameTo(game, bundles[index])));
    await Promise.all([players.prepare(capacity * mostPlayers(plans)), relay.process()]);
  } catch (error) {
    await close();
    throw error;
  }
  return { relay, links: proxyLinks(), players, close };
}

/** Each player needs a core, since a simulator can fill one, and the relay, the proxies and the lab share another. */
export function capacityFor(cores: number, players: number): number {
  return Math.max(1, Math.min(Math.floor((cores - 1) / players), MAX_CAPACITY));
}

export async function openBrowserRunner(
  plans: readonly MatchPlan[],
  options: StagedOptions = {},
): Promise<StagedRunner> {
  if (plans.some(({ transport }) => transport === 'udp')) {
    throw new InputError('A browser cannot send UDP. Use `transport: webrtc`, or `--runner sim`.');
  }
  const capacity = options.capacity ?? capacityFor(availableParallelism(), mostPlayers(plans));
  return openStagedRunner('browser', await localStage(plans, capacity), plans, { ...options, capacity });
}
