import type { Command, CommandDeclarations } from './command.ts';
import type { Declared } from './state/model.ts';

export type GameOptions = Readonly<Record<string, number | boolean | string>>;

/** What holds for a whole match. */
export interface MatchContext<Options> {
  readonly players: number;
  readonly seed: number;
  readonly options: Options;
  /** Steps a second. */
  readonly stepRate: number;
}

export interface StepContext<Options> extends MatchContext<Options> {
  /** The step being run: it turns state `step` into state `step + 1`. */
  readonly step: number;
  /**
   * Announces an effect, such as a sound or a kill. The key names this one occurrence (`hit:12`), so that a
   * resimulation which repeats it is not a second effect. `detail` must survive `structuredClone`.
   */
  emit(key: string, detail?: unknown): void;
}

export type Place = (id: number, x: number, y: number, z?: number) => void;

/** A deterministic game. All that `step` reads and writes must be in the declared state. */
export interface Game<
  State = unknown,
  Commands extends CommandDeclarations = CommandDeclarations,
  Options extends GameOptions = GameOptions,
> {
  readonly name: string;
  /** Each option with its default. */
  readonly options: Options;
  readonly commands: Commands;
  /** Declares the state. It may throw to refuse the options. */
  state(options: Options): Declared<State>;
  /** Fills in state 0. */
  setup(state: State, match: MatchContext<Options>): void;
  /** One fixed step, with that step's commands in the order all players agree on. */
  step(state: State, commands: readonly Command<Commands>[], context: StepContext<Options>): void;
  /** For the view alone: applies the player's pending commands, then moves things on by any number of seconds. */
  smooth?(state: State, seconds: number, pending: readonly Command<Commands>[], match: MatchContext<Options>): void;
  /** Calls `place` for each entity, under an id that lasts as long as it does. The view blends these. */
  positions?(state: State, place: Place): void;
  /** Rebuilds ignored fields, after the model was set up or overwritten. */
  enliven?(state: State): void;
  /** Lets go of what `enliven` built, before the model is overwritten. */
  mortify?(state: State): void;
  /** The match ends at the first sealed state for which this is true. */
  isOver?(state: State): boolean;
}

/** Takes a game of any types. `Game` does not, since a game's `step` accepts only its own state and commands. */
export type AnyGame = Pick<Game, 'name' | 'options' | 'commands'> &
  Record<'state' | 'setup' | 'step', (...args: never[]) => unknown>;

/** Infers the types of a game from its declarations. */
export function defineGame<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
): Game<State, Commands, Options> {
  return game;
}

/** An exception in game code, with what it takes to meet it again. */
export class GameError extends Error {
  override name = 'GameError';

  constructor(
    readonly step: number,
    readonly seed: number,
    cause: unknown,
  ) {
    super(`the game threw at step ${step} with seed ${seed}: ${String(cause)}`, { cause });
    // Only the stack's text crosses a thread or a page, and the game's own line is the useful one.
    if (cause instanceof Error && cause.stack) this.stack = `GameError: ${this.message}\n${cause.stack}`;
  }
}
