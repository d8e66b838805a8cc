import { z } from 'zod';
import {
  type ChosenOpenness,
  type ChosenSettings,
  type Game,
  type MatchRules,
  type MatchSettings,
  matchRules,
  matchSettings,
  opennessOf,
} from '../../engine/internal.ts';
import { checkSimulation, type Simulation } from '../options.ts';

export interface MatchRequest extends ChosenOpenness {
  readonly settings?: ChosenSettings;
  /** From `matchRules`: enough for a relay that only forwards. */
  readonly rules?: MatchRules;
  /** The name of a game that the relay has loaded. Simulating needs it. */
  readonly game?: string;
  /** Default: the relay's own. */
  readonly simulate?: Simulation;
  /** Simulates the match whatever the share, unless `simulate` is never. */
  readonly important?: boolean;
}

export interface MatchTicket {
  readonly id: string;
  /** By player. Each is all that its player needs to join, and to reconnect. An empty seat's is empty. */
  readonly tokens: readonly string[];
  readonly simulated: boolean;
}

export interface PlayerTicket {
  readonly player: number;
  readonly token: string;
}

export interface SpectatorTicket {
  readonly token: string;
}

/** A request with nothing left to check or draw. */
export interface MatchTerms {
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  readonly reference: Game | undefined;
  readonly openness: ChosenOpenness;
}

const channel = z.enum(['allCost', 'stateUpdate', 'reliable']);
const commandRule = z.looseObject({
  name: z.string(),
  channel,
  downChannel: channel,
  late: z.enum(['cancel', 'executeLater']),
});
const rulesSchema = z.looseObject({ commands: z.array(commandRule).min(2).max(256), fingerprint: z.uint32() });

/** Throws `RangeError` on a request that cannot be met. `draw` is uniform in [0, 1). */
export function termsOf(request: MatchRequest, games: readonly Game[], fallback: Simulation, draw: number): MatchTerms {
  const settings = matchSettings(request.settings);
  const simulate = request.simulate ?? fallback;
  checkSimulation(simulate);
  const openness = opennessOf(request, settings);
  if (request.game === undefined) {
    if (simulate !== 'never') throw new RangeError('simulating needs `game`, the name of a game that the relay loaded');
    return { settings, rules: checkedRules(request.rules), reference: undefined, openness };
  }
  const game = findGame(games, request.game);
  const rules = rulesOfGame(game, settings);
  if (request.rules && request.rules.fingerprint !== rules.fingerprint) {
    throw new RangeError(`the rules are not those of the relay's "${game.name}" under these settings`);
  }
  const simulated = simulate === 'always' || (simulate !== 'never' && (request.important || draw < simulate));
  return { settings, rules, reference: simulated ? game : undefined, openness };
}

function checkedRules(rules: unknown): MatchRules {
  if (rules === undefined) throw new RangeError('a match needs `rules` or `game`');
  const parsed = rulesSchema.safeParse(rules);
  if (!parsed.success) throw new RangeError(`the rules are not from matchRules():\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

function findGame(games: readonly Game[], name: string): Game {
  const game = games.find((loaded) => loaded.name === name);
  if (game) return game;
  const loaded = games.map((each) => each.name).join(', ') || 'none';
  throw new RangeError(`the relay has no game "${name}" (it has: ${loaded}); start it with --game`);
}

function rulesOfGame(game: Game, settings: MatchSettings): MatchRules {
  try {
    return matchRules(game, settings);
  } catch (cause) {
    throw new RangeError(`"${game.name}" refuses these settings: ${String(cause)}`, { cause });
  }
}
