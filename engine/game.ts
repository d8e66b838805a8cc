import { type Command, type CommandDeclaration, type CommandDeclarations, command, type ValuesOf } from './command.ts';
import { inputOf } from './inputs.ts';
import type { Fields } from './state/declare.ts';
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

/** What a game that declares `input` also finds in its context: the input that each player holds. */
type HeldInputs<Input extends Fields> = [Input] extends [never] ? unknown : { readonly inputs: ValuesOf<Input>[] };

export type Place = (id: number, x: number, y: number, z?: number) => void;

/** A deterministic game. All that `step` reads and writes must be in the declared state. */
export interface Game<
  State = unknown,
  Commands extends CommandDeclarations = CommandDeclarations,
  Options extends GameOptions = GameOptions,
  Input extends Fields = never,
> {
  readonly name: string;
  /** Each option with its default. */
  readonly options: Options;
  readonly commands: Commands;
  /** Asynchronous start-up, such as compiling WebAssembly. Each thread awaits it once, before `state` and `setup`. */
  init?(): unknown;
  /** The classes of which a step puts instances into plain state, so that a state with one can be sent to a newcomer. */
  readonly classes?: readonly { readonly prototype: object }[];
  /** Declares the state. It may throw to refuse the options. */
  state(options: Options): Declared<State>;
  /** Fills in state 0. */
  setup(state: State, match: MatchContext<Options>): void;
  /** One fixed step, with that step's commands in the order all players agree on. */
  step(state: State, commands: readonly Command<Commands>[], context: StepContext<Options> & HeldInputs<Input>): void;
  /** For the view alone: applies the player's pending commands, then moves things on by any number of seconds. */
  smooth?(
    state: State,
    seconds: number,
    pending: readonly Command<Commands>[],
    match: MatchContext<Options> & HeldInputs<Input>,
  ): void;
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
export type AnyGame = Pick<Game, 'name' | 'options' | 'commands' | 'init'> &
  Record<'state' | 'setup' | 'step', (...args: never[]) => unknown>;

type WithInput<Commands, Input extends Fields> = [Input] extends [never]
  ? Commands
  : Commands & { readonly input: CommandDeclaration<ValuesOf<Input>> };

/** Infers the types of a game from its declarations. The fields of `input` become the command that changes it. */
export function defineGame<
  State,
  Commands extends CommandDeclarations,
  Options extends GameOptions,
  Input extends Fields = never,
>(
  game: Game<State, Commands, Options, NoInfer<Input>> & { readonly input?: Input },
): Game<State, WithInput<Commands, Input>, Options>;
export function defineGame(given: Game & { readonly input?: Fields }): Game {
  let started: Promise<unknown> | undefined;
  const game = given.init
    ? { ...given, init: () => (started ??= Promise.resolve().then(() => given.init?.())) }
    : given;
  if (!game.input) return game;
  if (game.commands.input && !inputOf(game.commands)) {
    throw new RangeError('a game with `input` cannot also have a command named "input": rename the command');
  }
  const input = { ...command(game.input, { late: 'executeLater' }), isHeld: true } as const;
  return { ...game, commands: { ...game.commands, input } };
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
