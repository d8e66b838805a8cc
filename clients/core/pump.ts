import {
  type FromSimulator,
  type Game,
  outputAsMessages,
  Simulator,
  type ToSimulator,
  type Work,
} from '../../engine/internal.ts';

/** A long wave looks for new commands this often, in ms. */
export const TURN_LENGTH = 1;

/** For whoever measures or slows the waves. */
export interface PumpHooks {
  /** Comes before the simulator gets it. */
  onInput(input: ToSimulator, simulator: Simulator): void;
  onOutput(output: FromSimulator): void;
  /** Stands in for one unit of the simulator's work. */
  advance(simulator: Simulator): Work;
  /** Follows each unit, with the time at which the turn should end. Returns whether it does. */
  endsTurn(work: Exclude<Work, 'idle'>, dueAt: number): boolean;
}

export interface PumpOptions {
  now(): number;
  /** In a Worker, where nothing else runs the game. */
  readonly ownsThread?: boolean | undefined;
  readonly hooks?: PumpHooks;
}

/** Runs the waves in short turns. Between two, its host brings the inputs and takes the outputs. */
export class Pump {
  readonly outputs: FromSimulator[] = [];
  private simulator: Simulator | undefined;

  constructor(
    private readonly game: Game,
    private readonly options: PumpOptions,
  ) {}

  receive(input: ToSimulator): void {
    const { hooks, ownsThread } = this.options;
    if (input.kind === 'start') {
      const output = outputAsMessages((message) => {
        hooks?.onOutput(message);
        this.outputs.push(message);
      });
      this.simulator = new Simulator(this.game, input.settings, output, { ownsThread });
      this.outputs.push({ kind: 'loaded' });
    }
    if (!this.simulator) return;
    hooks?.onInput(input, this.simulator);
    if (input.kind !== 'start') this.simulator.receive(input);
  }

  /** Returns whether work may be left. */
  turn(): boolean {
    const { simulator } = this;
    const { hooks, now } = this.options;
    if (!simulator) return false;
    for (const dueAt = now() + TURN_LENGTH; ; ) {
      const work = hooks ? hooks.advance(simulator) : simulator.advance();
      if (work === 'idle') return false;
      if (hooks ? hooks.endsTurn(work, dueAt) : now() >= dueAt) return true;
    }
  }

  /** Frees what the game's custom fields hold, for a host whose thread lives on. */
  release(): void {
    this.simulator?.release();
  }
}
