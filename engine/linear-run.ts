import type { Game, GameOptions, StepContext } from './game.ts';
import { LiveModel } from './live-model.ts';
import type { EncodedCommand } from './protocol/log-entry.ts';
import { CommandCodecs } from './rules.ts';
import type { MatchSettings } from './settings.ts';
import { Timeline } from './timeline.ts';

/** Linear mode: steps go forward only, with no history and no prediction. */
export class LinearRun<State = unknown> {
  readonly model: LiveModel<State>;
  private readonly codecs: CommandCodecs;
  private readonly timeline: Timeline;

  constructor(
    game: Game<State>,
    private readonly settings: MatchSettings,
    onEffect?: StepContext<GameOptions>['emit'],
  ) {
    this.model = new LiveModel(game, settings, onEffect);
    this.codecs = new CommandCodecs(game);
    this.timeline = new Timeline(settings.players);
  }

  get state(): State {
    return this.model.state;
  }

  get step(): number {
    return this.model.step;
  }

  get isOver(): boolean {
    return this.step === this.settings.endStep || (this.step > 0 && this.model.isOver);
  }

  /** Clients report the hash of this step. */
  get isHashed(): boolean {
    return this.step % this.settings.hashEvery === 0 || this.isOver;
  }

  /** Its step must not have been run yet. */
  add(encoded: EncodedCommand): void {
    const command = this.codecs.decode(encoded);
    if (command) this.timeline.add(command);
  }

  advance(): void {
    const { step } = this;
    this.model.advance(this.timeline.at(step));
    this.timeline.forget(step);
  }

  advanceTo(step: number): void {
    while (this.step < step && !this.isOver) this.advance();
  }

  hash(): number {
    return this.model.hash();
  }
}
