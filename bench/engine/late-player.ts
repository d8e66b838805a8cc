import {
  CommandCodecs,
  type Game,
  type MatchSettings,
  outputAsMessages,
  Simulator,
  stepLength,
  View,
} from '../../engine/internal.ts';
import { LATE, SEAL_LAG } from './work.ts';

/** The other player's command of a step, if there is one. */
export type CommandAt = (step: number) => readonly [name: string, args: unknown] | undefined;

/** One client's simulator and view, which get each command of another player 6 steps late, and show every wave. */
export class LatePlayer<State> {
  readonly view: View<State>;
  private readonly simulator: Simulator;
  private readonly codecs: CommandCodecs;
  private present = 0;

  constructor(
    game: Game<State>,
    private readonly settings: MatchSettings,
    private readonly commandAt: CommandAt,
    { showsWaves = true, ownsThread = false } = {},
  ) {
    this.view = new View(game, settings);
    this.codecs = new CommandCodecs(game);
    const output = outputAsMessages((message) => {
      if (message.kind !== 'wave') return;
      if (showsWaves) this.view.handleWave(message);
      if (showsWaves) this.view.frame(message.step * stepLength(settings));
      this.simulator.receive({ kind: 'spare', words: message.words });
    });
    this.simulator = new Simulator(game, settings, output, { ownsThread });
  }

  play(steps: number): void {
    const { simulator } = this;
    for (let left = steps; left > 0; left--) {
      const step = this.present++ - LATE;
      const given = step >= 0 && this.commandAt(step);
      if (given)
        simulator.receive({
          kind: 'add',
          command: { player: 1, sequence: step, step, ...this.codecs.encode(...given) },
        });
      const sealed = this.present - SEAL_LAG;
      simulator.receive({ kind: 'present', step: this.present });
      simulator.receive({ kind: 'seal', step: sealed });
      simulator.receive({ kind: 'agreed', step: sealed - LATE - ((sealed - LATE) % this.settings.hashEvery) });
      while (simulator.advance() !== 'idle');
    }
  }
}
