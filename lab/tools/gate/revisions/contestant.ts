import { type Command, copyOf, type Game, LiveModel, type Snapshot, Timeline } from '../../../../engine/internal.ts';
import type { PhaseCosts } from './phases.ts';
import type { Recording } from './workload.ts';

const NO_COMMANDS: readonly Command[] = [];

/** In µs. Unlike the wall clock, it stands still while another program has the core. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

function ignorePosition(): void {}

/** One revision of a game, playing a recording a slice at a time. */
export class Contestant {
  /** The CPU time since the last `restart`, in µs. */
  spent: PhaseCosts = { step: 0, copy: 0, hash: 0, view: 0 };
  /** Of the latest slice's last state. */
  hash = 0;
  private readonly model: LiveModel;
  private readonly view: LiveModel;
  private readonly first: Snapshot;
  private readonly timeline: Timeline;

  constructor(
    private readonly game: Game,
    private readonly recording: Recording,
  ) {
    const { settings, commands } = recording;
    this.model = new LiveModel(game, settings);
    this.view = new LiveModel(game, settings);
    this.first = copyOf(this.model.snapshot());
    this.timeline = new Timeline(settings.players);
    for (const command of commands) this.timeline.add(command);
  }

  get step(): number {
    return this.model.step;
  }

  get isOver(): boolean {
    return this.step >= this.recording.settings.endStep || (this.step > 0 && this.model.isOver);
  }

  restart(): void {
    this.model.restore(this.first, 0);
    this.spent = { step: 0, copy: 0, hash: 0, view: 0 };
  }

  /** Runs some steps, then the copies, hashes and frames that a client has for as many. */
  playSlice(mostSteps: number): void {
    const { model, view, game, spent } = this;
    const { hashEvery, stepRate } = this.recording.settings;
    const from = model.step;
    const started = cpuTime();
    while (model.step < from + mostSteps && !this.isOver) model.advance(this.timeline.at(model.step));
    const stepped = cpuTime();
    let snapshot = this.first;
    for (let step = from; step < model.step; step++) {
      snapshot = model.snapshot();
      view.restore(snapshot, model.step);
    }
    const copied = cpuTime();
    for (let step = from; step < model.step; step++) {
      if (step % hashEvery === 0) this.hash = model.snapshots.hash(snapshot);
    }
    const hashed = cpuTime();
    for (let step = from; step < model.step; step++) {
      view.smooth(1 / stepRate, NO_COMMANDS);
      game.positions?.(view.state, ignorePosition);
    }
    spent.view += cpuTime() - hashed;
    spent.hash += hashed - copied;
    spent.copy += copied - stepped;
    spent.step += stepped - started;
  }
}
