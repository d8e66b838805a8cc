import type { Game } from '../game.ts';
import { LiveModel } from '../live-model.ts';
import { type MatchSettings, stepAt } from '../settings.ts';
import type { Snapshot } from '../state/snapshots.ts';
import { Simulator } from '../waves/simulator.ts';
import type { Sighting } from './replay.ts';

/**
 * What one client predicted, from the commands and timeouts as they reached it, on a CPU that keeps up.
 * It goes forward only: make a new one to go back.
 */
export class SeenRun<State = unknown> {
  private readonly model: LiveModel<State>;
  private readonly simulator: Simulator;
  /** For each sighting, the earliest step that it or a later one changes. */
  private readonly earliestChange: number[];
  private seen = 0;

  constructor(
    game: Game<State>,
    private readonly settings: MatchSettings,
    private readonly sightings: readonly Sighting[],
  ) {
    this.model = new LiveModel(game, settings);
    const ignore = (): void => {};
    const wave = (step: number, snapshot: Snapshot): void => this.model.restore(snapshot, step);
    this.simulator = new Simulator(game, settings, { wave, hash: ignore, effect: ignore, evidence: ignore });
    this.earliestChange = sightings.map(({ command }) => command.step);
    for (let index = sightings.length - 2; index >= 0; index--) {
      this.earliestChange[index] = Math.min(this.earliestChange[index], this.earliestChange[index + 1]);
    }
  }

  get state(): State {
    return this.model.state;
  }

  get step(): number {
    return this.model.step;
  }

  /** `lastStep` is as far as the client had got, if that was short of the present. */
  advanceTo(matchTime: number, lastStep: number = Number.POSITIVE_INFINITY): void {
    const { simulator, sightings, settings } = this;
    for (; this.seen < sightings.length && sightings[this.seen].at <= matchTime; this.seen++) {
      simulator.receive({ kind: sightings[this.seen].change, command: sightings[this.seen].command });
    }
    const present = Math.min(stepAt(settings, matchTime), lastStep, settings.endStep ?? Number.POSITIVE_INFINITY);
    const sealed = Math.min(present, this.earliestChange[this.seen] ?? present);
    simulator.receive({ kind: 'present', step: present });
    simulator.receive({ kind: 'seal', step: sealed });
    simulator.receive({ kind: 'agreed', step: sealed });
    while (simulator.advance() !== 'idle');
  }

  release(): void {
    this.model.release();
    this.simulator.release();
  }
}
