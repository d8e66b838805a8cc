import type { Command } from './command.ts';
import { type Game, GameError, type GameOptions, type Place, type StepContext } from './game.ts';
import { optionsOf, stateLayout } from './rules.ts';
import type { MatchSettings } from './settings.ts';
import type { Layout } from './state/model.ts';

type Emit = StepContext<GameOptions>['emit'];

/** An enlivened model: the only kind that game code runs on, in a wave, a replay, the view or a test alike. */
export class LiveModel<State = unknown> {
  readonly layout: Layout<State>;
  readonly state: State;
  readonly words: Int32Array<ArrayBuffer>;
  private readonly context: { -readonly [Key in keyof StepContext<GameOptions>]: StepContext<GameOptions>[Key] };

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
      this.game.step(this.state, commands, this.context);
    } catch (error) {
      throw this.failure(error);
    }
    this.context.step++;
  }

  smooth(seconds: number, pending: readonly Command[]): void {
    try {
      this.game.smooth?.(this.state, seconds, pending, this.context);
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

  private failure(cause: unknown): GameError {
    return new GameError(this.context.step, this.context.seed, cause);
  }
}
