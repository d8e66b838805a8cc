import type { Game } from '../game.ts';
import { LinearRun } from '../linear-run.ts';
import type { StepHash } from '../protocol/client-packet.ts';
import type { LogEntry } from '../protocol/log-entry.ts';
import type { MatchSettings } from '../settings.ts';
import { Packer } from '../state/packer.ts';
import type { HashReferee } from './hash-referee.ts';

/** The relay's own simulation of the sealed steps. */
export class Reference {
  private readonly run: LinearRun;
  private readonly packer: Packer;

  constructor(
    game: Game,
    settings: MatchSettings,
    private readonly referee: HashReferee,
  ) {
    this.run = new LinearRun(game, settings);
    const { model } = this.run;
    this.packer = new Packer(game, model.snapshots, model.snapshot().parts);
  }

  add(entry: LogEntry): void {
    if (entry.verdict !== 'cancelled') this.run.add(entry);
  }

  advanceTo(sealed: number): void {
    const { run } = this;
    while (run.step < sealed && !run.isOver) {
      run.advance();
      if (run.isHashed) this.referee.addReference({ step: run.step, hash: run.hash() });
    }
  }

  /** Not the last state, from which nobody could go on. */
  pack(): (StepHash & { readonly state: Uint8Array }) | undefined {
    const { model, step, isOver } = this.run;
    if (isOver) return undefined;
    const snapshot = model.snapshot();
    const state = this.packer.pack(snapshot);
    return state && { step, hash: model.snapshots.hash(snapshot), state };
  }

  release(): void {
    this.run.model.release();
  }
}
