import { isSeeing, UNTHROTTLED } from '../../clients/internal.ts';
import { decodeReplay } from '../../engine/internal.ts';
import { perfectLink } from '../../netem/index.ts';
import { InputError } from '../exit.ts';
import { issuedLines } from '../plan/experiment/script.ts';
import { loadGame } from '../plan/games/index.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import { openSimPool } from '../run/sim-pool.ts';

/** The match over perfect links and on unthrottled devices, where every command is on time. */
export function withoutImpairment(plan: MatchPlan): MatchPlan {
  const players = plan.players.map(({ client, link }) => ({
    client: { ...client, device: { ...UNTHROTTLED, frameRate: 0 }, freezes: [] },
    link: { ...link, base: perfectLink(), changes: [] },
  }));
  return { ...plan, players, spectators: [], relaySimulates: false };
}

/**
 * For the tools that need all commands beforehand: each seeing bot becomes the script of what it issued in one match
 * in `sim`. That is played on a thread of its own, since a bot may hang. Throws `InputError` if it fails.
 */
export async function withRecordedBots(plan: MatchPlan): Promise<MatchPlan> {
  if (!plan.players.some(({ client }) => isSeeing(client.script))) return plan;
  const pool = openSimPool(1);
  const { measurement, replay } = await pool.play(withoutImpairment(plan)).finally(() => pool.close());
  if (!replay || measurement.status === 'failed') {
    throw new InputError(`The bots' commands could not be recorded: ${measurement.reasons[0]}`);
  }
  const [played, { game }] = [decodeReplay(replay), await loadGame(plan.game)];
  const players = plan.players.map(({ client, link }, player) => {
    const script = isSeeing(client.script) ? issuedLines(played, player, game, client.measured.from) : client.script;
    return { client: { ...client, script }, link };
  });
  return { ...plan, players };
}
