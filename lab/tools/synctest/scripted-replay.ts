import { scheduleScript } from '../../../clients/internal.ts';
import {
  CommandCodecs,
  type EncodedCommand,
  type GameModule,
  JOIN,
  matchRules,
  type Replay,
  stepAt,
} from '../../../engine/internal.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';

/** The match in which every scripted command is on time. No step is run to make it, so a faulty game cannot spoil it. */
export function scriptedReplay(module: GameModule, { settings, players }: MatchPlan): Replay {
  const codecs = new CommandCodecs(module.game);
  const commands = players.flatMap(({ client }, player): EncodedCommand[] => [
    { player, sequence: 0, step: 0, type: JOIN, payload: new Uint8Array(0) },
    ...scheduleScript(module, client).map(({ at, command, args }, sequence) => ({
      player,
      sequence,
      step: stepAt(settings, at) + settings.inputDelay,
      ...codecs.encode(command, args),
    })),
  ]);
  return {
    game: module.game.name,
    fingerprint: matchRules(module.game, settings).fingerprint,
    settings,
    log: commands.map((command, index) => ({ ...command, index, verdict: 'onTime' })),
    players: [],
  };
}
