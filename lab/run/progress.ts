import type { CellEntry } from '../plan/experiment/experiment.ts';
import type { RunnerName } from '../plan/match-plan.ts';

export interface Progress {
  readonly cellsDone: number;
  readonly cells: number;
  /** Of the match time to be played. */
  readonly shareDone: number;
  /** In ms; null until there is something to go by. */
  readonly timeLeft: number | null;
}

/** Times each runner apart, since `sim` is many times faster than the others. All times are in ms. */
export class ProgressMeter {
  private readonly runners = new Map<RunnerName, { planned: number; played: number; spent: number }>();
  private cellsDone: number;

  constructor(
    pending: readonly CellEntry[],
    private readonly cells: number,
    private last: number,
  ) {
    this.cellsDone = cells - pending.length;
    for (const { runner, matchTime } of pending) {
      const tally = this.runners.get(runner) ?? { planned: 0, played: 0, spent: 0 };
      tally.planned += matchTime;
      this.runners.set(runner, tally);
    }
  }

  matchPlayed(runner: RunnerName, length: number, now: number): void {
    const tally = this.runners.get(runner);
    if (tally) Object.assign(tally, { played: tally.played + length, spent: tally.spent + now - this.last });
    this.last = now;
  }

  cellStored(): void {
    this.cellsDone++;
  }

  progress(): Progress {
    let [all, done, timeLeft] = [0, 0, 0];
    for (const [runner, { planned, played, spent }] of this.runners) {
      const pace = played > 0 ? spent / played : runner === 'sim' ? Number.NaN : 1;
      [all, done, timeLeft] = [all + planned, done + played, timeLeft + Math.max(0, planned - played) * pace];
    }
    const { cellsDone, cells } = this;
    return {
      cellsDone,
      cells,
      shareDone: all > 0 ? done / all : 1,
      timeLeft: Number.isNaN(timeLeft) ? null : timeLeft,
    };
  }
}
