import type { Command } from './command.ts';
import { type Game, GameError, type GameOptions, type Place, type StepContext } from './game.ts';
import { Inputs, inputOf } from './inputs.ts';
import { optionsOf, stateLayout } from './rules.ts';
import type { MatchSettings } from './settings.ts';
import type { Layout } from './state/model.ts';

type Emit = StepContext<GameOptions>['emit'];

/** An enlivened model: the only kind that game code runs on, in a wave, a replay, the view or a test alike. */
export class LiveModel<State = unknown> {
  readonly layout: Layout<State>;
  readonly state: State;
  readonly words: Int32Array<ArrayBuffer>;
  private readonly context: { -readonly [Key in keyof StepContext<GameOptions>]: StepContext<GameOptions>[Key] } & {
    inputs?: unknown[];
  };
  private readonly inputs: Inputs | undefined;

  constructor(
    private readonly game: Game<State>,
    settings: MatchSettings,
    emit: Emit = () => {},
    isPinned = false,
  ) {
    const { players, seed, stepRate } = settings;
    this.layout = stateLayout(game, settings);
    ({ state: this.state, words: this.words } = isPinned ? this.layout.createPinnedModel() : this.layout.createModel());
    this.context = { players, seed, stepRate, options: optionsOf(game, settings.options), step: 0, emit };
    const input = inputOf(game.commands);
    this.inputs = input && new Inputs(input, this.state, players);
    try {
      game.setup(this.state, this.context);
      game.enliven?.(this.state);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** The number of the state that the model holds. */
  get step(): number {
    return this.context.step;
  }

  get isOver(): boolean {
    try {
      return this.game.isOver?.(this.state) ?? false;
    } catch (error) {
      throw this.failure(error);
    }
  }

  advance(commands: readonly Command[]): void {
    try {
      this.game.step(this.state, this.takeInputs(commands), this.context);
    } catch (error) {
      throw this.failure(error);
    }
    this.context.step++;
  }

  smooth(seconds: number, pending: readonly Command[]): void {
    try {
      this.game.smooth?.(this.state, seconds, this.takeInputs(pending), this.context);
    } catch (error) {
      throw this.failure(error);
    }
  }

  positions(place: Place): void {
    try {
      this.game.positions?.(this.state, place);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** Overwrites the model in place with a snapshot. */
  updateFrom(words: Int32Array, step: number): void {
    try {
      this.game.mortify?.(this.state);
      this.words.set(words);
      this.context.step = step;
      this.game.enliven?.(this.state);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** Changes of held input reach the game in its context, not among its commands. */
  private takeInputs(commands: readonly Command[]): readonly Command[] {
    if (!this.inputs) return commands;
    const others = this.inputs.take(commands);
    this.context.inputs = this.inputs.read();
    return others;
  }

  private failure(cause: unknown): GameError {
    return new GameError(this.context.step, this.context.seed, cause);
  }
}
