import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Cell, CellDetail } from '../../reports/index.ts';
import { type MatchMeasurement, measureCell } from '../measure/index.ts';
import type { MeasuringRunner, PlayedMatch } from '../measure/played-match.ts';
import type { PlannedCell } from '../plan/experiment/planned-cell.ts';
import type { Plan } from '../plan/match-plan.ts';

export interface CellWatcher {
  onPlans?(plans: readonly Plan[]): void;
  onMatch?(match: number, played: PlayedMatch): void;
}

/** Keeps one runner full: the repeats of a cell, and several cells, are played side by side as its capacity allows. */
export class Scheduler {
  private readonly limit: LimitFunction;
  private readonly failure = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    readonly runner: MeasuringRunner,
    private readonly interruption?: AbortSignal,
  ) {
    this.limit = pLimit(runner.capacity);
    this.signal = AbortSignal.any([this.failure.signal, ...(interruption ? [interruption] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Works on a few items at a time. The signal ends all work quietly; the first error ends it and is thrown. */
  async each<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < items.length && !this.signal.aborted)
        await work(items[next++]).catch((error) => this.failure.abort(error));
    };
    await Promise.all(Array.from({ length: this.runner.capacity }, lane));
    if (this.failure.signal.reason !== this.interruption?.reason) this.failure.signal.throwIfAborted();
  }

  async play(planned: PlannedCell, watcher: CellWatcher = {}): Promise<{ cell: Cell; detail: CellDetail }> {
    const plans = planned.plansOfAnyKind(this.runner.score);
    watcher.onPlans?.(plans);
    return measureCell(planned.asked(this.runner.score), await this.measure(plans, watcher));
  }

  /** Plays some matches, and gives their measurements in the same order. */
  async measure(plans: readonly Plan[], watcher: CellWatcher = {}): Promise<MatchMeasurement[]> {
    const measurements: MatchMeasurement[] = [];
    const playMatch = async (plan: Plan, match: number): Promise<void> => {
      if (this.signal.aborted) return;
      const played = await this.runner.play(plan, this.signal);
      // A match that was cut short says nothing of the game.
      if (this.signal.aborted) return;
      watcher.onMatch?.(match, played);
      measurements[match] = played.measurement;
    };
    await this.limit.map(plans, (plan, match) => playMatch(plan, match).catch((error) => this.failure.abort(error)));
    this.signal.throwIfAborted();
    return measurements;
  }
}
