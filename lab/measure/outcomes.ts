import { inspect } from 'node:util';
import { type GameModule, type MatchSettings, optionsOf } from '../../engine/internal.ts';
import { describeGameError } from '../plan/games/index.ts';
import { gameTally, type Tally } from './tally.ts';

type Figures = ReadonlyMap<string, readonly (number | null)[]>;

/** What `outcomes` said of a match: a tally for each seat, or why there is none. */
export interface Outcomes {
  readonly seats: readonly Tally[];
  readonly failure: string | null;
}

export const NO_OUTCOMES: Outcomes = { seats: [], failure: null };

/** So that a threshold can name it. */
const NAME = /^[\p{L}\p{N}_.-]+$/u;

const shown = (value: unknown): string => inspect(value, { depth: 1, maxArrayLength: 8, breakLength: Infinity });

/** The figures, or a sentence on what is wrong with them. A module's types are not checked before it is bundled. */
function checked(returned: unknown, players: number): Figures | string {
  if (Object.prototype.toString.call(returned) !== '[object Object]') {
    return `outcomes gave ${shown(returned)}. Return an object such as { score: [3, 1] }.`;
  }
  const figures = new Map<string, (number | null)[]>();
  for (const [name, given] of Object.entries(returned as object)) {
    if (!NAME.test(name)) return `outcomes named a figure "${name}". Use letters, digits, _ and -.`;
    const values: unknown[] | null = typeof given?.[Symbol.iterator] === 'function' ? Array.from(given) : null;
    const isSound = (value: unknown): boolean => Number.isFinite(value) || (value === null && name !== 'score');
    if (values?.length !== players || !values.every(isSound)) {
      const none = name === 'score' ? '' : ', or null for a seat that has none';
      return `outcomes gave ${shown(values ?? given)} for ${name}. Give a finite number for each of the ${players} seats${none}.`;
    }
    figures.set(name, values as (number | null)[]);
  }
  return figures;
}

/** Alone, there is nobody to beat. */
function winScalars(scores: readonly number[], seat: number): Tally['scalars'] {
  if (scores.length < 2) return {};
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  return { winRate: [lowest === highest ? 0.5 : Number(scores[seat] === highest), 1] };
}

/** Asks the game's module about the true last state. */
export function outcomesOf({ game, outcomes }: Judge, state: unknown, settings: MatchSettings): Outcomes {
  if (!outcomes) return NO_OUTCOMES;
  const { players, seed, stepRate } = settings;
  let figures: Figures | string;
  try {
    figures = checked(
      outcomes(state, { players, seed, stepRate, options: optionsOf(game, settings.options) }),
      players,
    );
  } catch (error) {
    figures = `outcomes threw: ${describeGameError({ message: String(error), stack: (error as Error | null)?.stack })}`;
  }
  if (typeof figures === 'string') return { seats: [], failure: figures };
  const named = [...figures];
  const scores = (figures.get('score') ?? []) as number[];
  const seats = Array.from({ length: players }, (_, seat) => ({
    ...gameTally(named.map(([name, values]) => [name, values[seat] === null ? [] : [values[seat]]])),
    scalars: winScalars(scores, seat),
  }));
  return { seats, failure: null };
}

/** What measuring needs of a game's module. */
export type Judge = Pick<GameModule, 'game' | 'outcomes'>;
