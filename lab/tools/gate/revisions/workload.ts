import { type Command, CommandCodecs, type GameModule, type MatchSettings } from '../../../../engine/internal.ts';
import { InputError } from '../../../exit.ts';
import type { MatchPlan } from '../../../plan/match-plan.ts';
import { simulateMatch } from '../../../runners/sim/index.ts';
import { withoutImpairment } from '../../recorded-bots.ts';

/** One match's commands, decoded, so that a revision which numbers or packs them otherwise can run them too. */
export interface Recording {
  readonly settings: MatchSettings & { readonly endStep: number };
  readonly commands: readonly Command[];
}

/** Plays the match over a perfect link, so that every scripted command is in its log. */
export function record(plan: MatchPlan, module: GameModule): Recording {
  const { failure, relay } = simulateMatch(withoutImpairment(plan), { ...module, costs: undefined });
  if (failure !== null) throw new InputError(`No commands could be recorded, because ${failure}`);
  const codecs = new CommandCodecs(module.game);
  const ran = relay.filter((event) => event.kind === 'logged').filter(({ entry }) => entry.verdict !== 'cancelled');
  return { settings: plan.settings, commands: ran.flatMap(({ entry }) => codecs.decode(entry) ?? []) };
}

/** The names of the commands that the other revision does not declare, or whose arguments it cannot hold. */
export function foreignCommands({ commands }: Recording, { game }: GameModule): string[] {
  const codecs = new CommandCodecs(game);
  const foreign = new Set<string>();
  for (const { type, args } of commands) {
    try {
      if (type !== 'join' && type !== 'leave') codecs.encode(type, args);
    } catch {
      foreign.add(type);
    }
  }
  return [...foreign];
}
