import type { ArgsOf, Command, CommandDeclarations } from './command.ts';
import type { Random } from './fixed/index.ts';
import type { Game, GameOptions, MatchContext } from './game.ts';
import type { ConnectionStatus } from './view/status.ts';

/** One line of a bot's script. Times are in ms; `at` counts from the end of the warm-up. */
export interface ScriptLine<Name extends string = string> {
  readonly command: Name;
  /** Without `at`, it starts during the warm-up, at a phase drawn from the seed. */
  readonly every?: number;
  readonly at?: number;
  /** Each repeat is late by a seeded time below this, as a hand would be, so that it does not keep step with the game. */
  readonly spread?: number;
  /** Fixed arguments, in place of drawn ones. */
  readonly args?: unknown;
}

/** What each kind of work costs on the reference desktop, in ms. `sim` charges these. */
export interface Costs {
  readonly step: number;
  readonly copy: number;
  readonly hash: number;
  /** What a wave costs beyond its steps: a start on cold caches, and the copy for the view. `copy` by default. */
  readonly wave?: number;
  /** One frame's smooth update and blending. */
  readonly view?: number;
  /** Handling one packet. */
  readonly network?: number;
}

/** What `draw` is given. */
export interface Scene<State> {
  readonly state: State;
  /** Whose screen this is; undefined for a spectator. */
  readonly player: number | undefined;
  readonly status: ConnectionStatus | undefined;
  /** What to add to the position of the entity with this id, so that corrections glide. */
  offsetOf(id: number): { readonly x: number; readonly y: number };
}

/** A person's keyboard and pointer. The pointer is in canvas pixels. */
export interface Controls {
  /** `KeyboardEvent.code` of the keys that are down. */
  readonly keys: ReadonlySet<string>;
  readonly pointer: { readonly x: number; readonly y: number; readonly down: boolean };
  readonly canvas: { readonly width: number; readonly height: number };
}

export type Issue<Commands extends CommandDeclarations> = <Name extends keyof Commands & string>(
  command: Name,
  args: ArgsOf<Commands[Name]>,
) => void;

/** What a seeing bot is told once a match. */
export interface BotContext<Options> extends Omit<MatchContext<Options>, 'seed'> {
  /** Its seat. */
  readonly player: number;
  /** How many ms after it calls `issue` a command is issued. */
  readonly reaction: number;
  /** Draw from this alone, so that the seed decides the match. */
  readonly random: Random;
}

/**
 * A bot that sees its own player's view. It returns what is called on each of that player's frames, or each step with
 * frames off. `now` is in ms since the match's start.
 */
export type Bot<
  State = unknown,
  Commands extends CommandDeclarations = CommandDeclarations,
  Options extends GameOptions = GameOptions,
> = (context: BotContext<Options>) => (scene: Scene<State>, issue: Issue<Commands>, now: number) => void;

/** What `outcomes` is told beside the last state, so that a game need not count in its state what only the lab asks. */
export interface FinishedMatch<Commands extends CommandDeclarations, Options> extends MatchContext<Options> {
  /** Those that ran, and those that reached the relay too late to. */
  readonly commands: readonly Command<Commands>[];
  readonly cancelled: readonly Command<Commands>[];
  /** What the game truly emitted, in order: nothing that a rollback took back. */
  readonly effects: readonly { readonly key: string; readonly detail: unknown }[];
}

/** The default export of a game's module: the game, and what the lab needs to play it. */
export interface GameModule<
  State = unknown,
  Commands extends CommandDeclarations = CommandDeclarations,
  Options extends GameOptions = GameOptions,
> {
  readonly game: Game<State, Commands, Options>;
  readonly players?: { readonly min: number; readonly max: number };
  /** Each is a schedule, or a bot that sees. The first is the default script. `idle` is always there. */
  readonly bots: Readonly<
    Record<string, readonly ScriptLine<keyof Commands & string>[] | Bot<State, Commands, Options>>
  >;
  /** Draws the arguments of a scheduled command that has none. `at` is the command's time in the match, in ms. */
  readonly randomArgs?: {
    readonly [Name in keyof Commands]?: (
      random: Random,
      when: { at: number; player: number },
    ) => ArgsOf<Commands[Name]>;
  };
  /**
   * The game's own figures, from the true last state: for each name, a number for each seat, or null for a seat that
   * has none. The highest `score` wins.
   */
  outcomes?(state: State, match: FinishedMatch<Commands, Options>): Readonly<Record<string, Iterable<number | null>>>;
  /** Without it, `sim` reports no CPU cost and refuses a slowdown. */
  costs?(options: Options, players: number): Costs;
  draw?(canvas: CanvasRenderingContext2D, scene: Scene<State>): void;
  /** For a person at the keyboard: returns what is called every frame, with the time in ms. */
  control?(issue: Issue<Commands>): (controls: Controls, scene: Scene<State>, now: number) => void;
  /** A line that tells that person which keys do what. */
  readonly instructions?: string;
}

/** Infers the types of a game's module from its game. */
export function defineGameModule<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  // From the game alone, or a drawn argument such as 'jab' would be widened to a string.
  module: { readonly game: Game<State, Commands, Options> } & NoInfer<GameModule<State, Commands, Options>>,
): GameModule<State, Commands, Options> {
  return module;
}
