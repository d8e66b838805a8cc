import type { Command } from './command.ts';
import { type Game, GameError, type GameOptions, type Place, type StepContext } from './game.ts';
import { Inputs, inputOf } from './inputs.ts';
import { optionsOf, snapshotsOf } from './rules.ts';
import type { MatchSettings } from './settings.ts';
import { Attachments } from './state/attachments.ts';
import { classesOf, type ForeignNames } from './state/plain/classes.ts';
import { NO_PARTS, type Snapshot, type Snapshots } from './state/snapshots.ts';

type Emit = StepContext<GameOptions>['emit'];

interface ModelOptions {
  /** See `Layout.createPinnedModel`. */
  readonly isPinned?: boolean;
  /** For a model that restores another thread's snapshots. */
  readonly foreignNames?: ForeignNames;
}

/** An enlivened model: the only kind that game code runs on, in a wave, a replay, the view or a test alike. */
export class LiveModel<State = unknown> {
  readonly snapshots: Snapshots<State>;
  readonly state: State;
  /** The live buffer, which is all of a flat state. */
  private readonly flat: Snapshot;
  private readonly attachments: Attachments | undefined;
  private readonly context: { -readonly [Key in keyof StepContext<GameOptions>]: StepContext<GameOptions>[Key] } & {
    inputs?: unknown[];
  };
  private readonly inputs: Inputs | undefined;
  private hasFailed = false;

  constructor(
    private readonly game: Game<State>,
    settings: MatchSettings,
    emit: Emit = () => {},
    { isPinned = false, foreignNames }: ModelOptions = {},
  ) {
    const { players, seed, stepRate } = settings;
    this.snapshots = snapshotsOf(game, settings);
    const { layout, attached } = this.snapshots;
    const { state, words } = isPinned ? layout.createPinnedModel() : layout.createModel();
    this.state = state;
    this.flat = { words, parts: NO_PARTS };
    this.attachments = attached && new Attachments(attached, state, classesOf(game), foreignNames);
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

  /** Its `words` are the model's own, so that a flat state costs nothing here. Whoever keeps it copies them. */
  snapshot(): Snapshot {
    if (!this.attachments) return this.flat;
    try {
      return { words: this.flat.words, parts: this.attachments.save() };
    } catch (error) {
      throw this.failure(error);
    }
  }

  hash(): number {
    return this.snapshots.hash(this.snapshot());
  }

  /** Overwrites the model with a snapshot. */
  restore({ words, parts }: Snapshot, step: number): void {
    try {
      this.game.mortify?.(this.state);
      this.flat.words.set(words);
      this.attachments?.restore(parts);
      this.context.step = step;
      this.game.enliven?.(this.state);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** Frees the custom fields' memory. The model stays usable: a field that is read again is loaded again. */
  release(): void {
    // What threw may be broken, and a second error would hide the first.
    if (this.hasFailed) return;
    try {
      this.attachments?.release();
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
    this.hasFailed = true;
    return new GameError(this.context.step, this.context.seed, cause);
  }
}
