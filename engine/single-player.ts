import type { ArgsOf, CommandDeclarations } from './command.ts';
import type { Game, GameOptions } from './game.ts';
import type { Scene } from './game-module.ts';
import { LinearRun } from './linear-run.ts';
import { JOIN } from './protocol/log-entry.ts';
import { CommandCodecs, matchRules } from './rules.ts';
import { OwnInput } from './session/own-input.ts';
import { type MatchSettings, matchSettings, stepAt } from './settings.ts';
import { View } from './view/view.ts';
import type { Effect } from './waves/messages.ts';

export interface SinglePlayerOptions extends Partial<Pick<MatchSettings, 'players' | 'seed' | 'options' | 'stepRate'>> {
  /** Nothing is ever taken back here, so each effect is predicted and then confirmed at once. */
  onEffect?(effect: Effect): void;
}

/** A match with no network, in linear mode: for playing alone, against local bots, or in a test. */
export class SinglePlayer<State, Commands extends CommandDeclarations> {
  private readonly settings: MatchSettings;
  private readonly run: LinearRun<State>;
  private readonly view: View<State>;
  private readonly codecs: CommandCodecs;
  /** By player, in a game with held input. */
  private readonly inputs: OwnInput[] = [];
  private sequence = 0;

  constructor(typedGame: Game<State, Commands, GameOptions>, { onEffect, ...chosen }: SinglePlayerOptions = {}) {
    const game = typedGame as unknown as Game<State>;
    this.settings = matchSettings({ ...chosen, players: chosen.players ?? 1 });
    this.run = new LinearRun(game, this.settings, (key, detail) => {
      for (const fate of ['predicted', 'confirmed'] as const) onEffect?.({ key, detail, step: this.run.step, fate });
    });
    this.view = new View(game, this.settings);
    this.codecs = new CommandCodecs(game);
    const { input } = matchRules(game, this.settings);
    for (let player = 0; player < this.settings.players; player++) {
      if (input) this.inputs.push(new OwnInput(input));
      this.run.add({ player, sequence: 0, step: 0, type: JOIN, payload: new Uint8Array(0) });
    }
  }

  /** The exact state after the latest whole step. */
  get state(): State {
    return this.run.state;
  }

  get step(): number {
    return this.run.step;
  }

  get isOver(): boolean {
    return this.run.isOver;
  }

  /** The command runs in the next step. */
  issue<Name extends keyof Commands & string>(name: Name, args: ArgsOf<Commands[Name]>, player = 0): void {
    if (!(player >= 0 && player < this.settings.players)) throw new RangeError(`the match has no player ${player}`);
    const { type, payload } = this.codecs.encode(name, args);
    const input = this.inputs.at(player);
    if (type === input?.type) {
      input.hold(payload);
      if (!input.untold) return;
      input.markTold();
    }
    const encoded = { type, payload, player, sequence: this.sequence++, step: this.run.step };
    this.run.add(encoded);
    const decoded = this.codecs.decode(encoded);
    if (decoded) this.view.addOwn(decoded);
  }

  /** Runs the steps that have ended by this many ms from the start. Returns what to draw, smoothed up to it. */
  frame(time: number): Scene<State> {
    this.run.advanceTo(stepAt(this.settings, time));
    this.view.handleWave({ ...this.run.model.snapshot(), step: this.run.step, rewound: false });
    this.view.frame(this.isOver ? (1000 * this.run.step) / this.settings.stepRate : time);
    return { state: this.view.state, player: 0, status: undefined, offsetOf: (id) => this.view.offsetOf(id) };
  }

  /** Frees what the game's custom fields hold. */
  close(): void {
    this.run.model.release();
    this.view.release();
  }
}
