import { inspect } from 'node:util';
import { FIGURE_NAME } from '../../clients/internal.ts';
import { CommandCodecs, type GameModule, optionsOf, type Replay, type ReplayWatcher } from '../../engine/internal.ts';
import { describeGameError } from '../plan/games/index.ts';
import { gameTally, type Tally } from './tally.ts';

type Figures = ReadonlyMap<string, readonly (number | null)[]>;

/** What `outcomes` said of a match: a tally for each seat, or why there is none. */
export interface Outcomes {
  readonly seats: readonly Tally[];
  readonly failure: string | null;
}

export const NO_OUTCOMES: Outcomes = { seats: [], failure: null };

const shown = (value: unknown): string => inspect(value, { depth: 1, maxArrayLength: 8, breakLength: Infinity });

/** The figures, or a sentence on what is wrong with them. A module's types are not checked before it is bundled. */
function checked(returned: unknown, players: number): Figures | string {
  if (Object.prototype.toString.call(returned) !== '[object Object]') {
    return `outcomes gave ${shown(returned)}. Return an object such as { score: [3, 1] }.`;
  }
  const figures = new Map<string, (number | null)[]>();
  for (const [name, given] of Object.entries(returned as object)) {
    if (!FIGURE_NAME.test(name)) return `outcomes named a figure "${name}". Use letters, digits, _ and -.`;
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

function tallied(figures: Figures | string, players: number): Outcomes {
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

/** Follows the replay of a match's log, and at its end asks the game's module how the match went. */
export class OutcomeReader implements ReplayWatcher {
  outcomes = NO_OUTCOMES;
  private readonly effects: { key: string; detail: unknown }[] = [];

  constructor(
    private readonly judge: Judge,
    private readonly replay: Pick<Replay, 'settings' | 'log'>,
  ) {}

  readonly onEffect = (key: string, detail?: unknown): void => {
    this.effects.push({ key, detail: detail && structuredClone(detail) });
  };

  onLastState(state: unknown, lastStep: number): void {
    const { game, outcomes } = this.judge;
    const { players, seed, stepRate, options } = this.replay.settings;
    const codecs = new CommandCodecs(game);
    const logged = this.replay.log.filter(({ step }) => step < lastStep);
    const [commands, cancelled] = [false, true].map((wanted) =>
      logged
        .filter(({ verdict }) => (verdict === 'cancelled') === wanted)
        .flatMap((entry) => codecs.decode(entry) ?? []),
    );
    const match = {
      players,
      seed,
      stepRate,
      options: optionsOf(game, options),
      commands,
      cancelled,
      effects: this.effects,
    };
    try {
      this.outcomes = tallied(checked(outcomes?.(state, match), players), players);
    } catch (error) {
      const thrown = describeGameError({ message: String(error), stack: (error as Error | null)?.stack });
      this.outcomes = { seats: [], failure: `outcomes threw: ${thrown}` };
    }
  }
}
