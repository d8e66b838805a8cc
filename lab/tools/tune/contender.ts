import { range } from 'd3-array';
import { type Cell, type Estimate, seatOf, type Trial } from '../../../reports/index.ts';
import { type MatchMeasurement, measureCell } from '../../measure/index.ts';
import { meanInterval } from '../../measure/intervals.ts';
import { rounded } from '../../measure/tally.ts';
import { figuresFor } from '../../measure/thresholds.ts';
import type { Asked, PlannedCell } from '../../plan/experiment/planned-cell.ts';
import { type Expectation, parseExpectation, type Threshold } from '../../plan/experiment/threshold.ts';
import type { Scheduler } from '../../run/scheduler.ts';
import { outcomeOf } from '../search/outcome.ts';
import type { Question } from './question.ts';
import type { Series } from './standings.ts';

/** A percentile has no formula for its error, so its matches are cut into this many batches, whose scatter gives it. */
const BATCHES = 20;

function valueIn(cell: Cell, expectation: Expectation): number | null {
  return cell.status === 'desync' ? null : (figuresFor(cell, expectation)?.[expectation.figure.name] ?? null);
}

function around(value: number, batches: readonly (number | null)[]): Estimate {
  const [low, high] = meanInterval(batches.flatMap((one) => (one === null ? [] : [[one, 1] as const]))) ?? [0, 0];
  return { value: rounded(value), low: rounded(value - (high - low) / 2), high: rounded(value + (high - low) / 2) };
}

/** One choice of settings, and the matches that it has played so far. */
export class Contender {
  /** Of the tuned figure, of the one that it is traded against, and of each threshold's. */
  readonly series: readonly (Series & { pooled: Map<number, number | null>; byMatch: (number | null)[] })[];
  private readonly figures: readonly Expectation[];
  private readonly asked: Asked;
  /** With their players in the order of `players`, so that any of them can be pooled. */
  private readonly measurements: MatchMeasurement[] = [];
  /** Pooling a thousand matches takes about a second, which would come on top of the budget. */
  private latest: { count: number; cell: Cell } | null = null;

  constructor(
    private readonly planned: PlannedCell,
    private readonly scheduler: Scheduler,
    private readonly question: Question,
    private readonly thresholds: readonly Threshold[],
  ) {
    const { conditions, ...asked } = planned.asked(scheduler.runner.score);
    this.asked = { ...asked, conditions: { ...conditions, rotateSeats: undefined }, drawn: null };
    this.figures = [question.objective, question.against, ...thresholds.map(({ expect }) => parseExpectation(expect))];
    this.series = this.figures.map(() => ({ pooled: new Map(), byMatch: [] }));
  }

  get matches(): number {
    return this.measurements.length;
  }

  async playTo(count: number): Promise<void> {
    const { planned, scheduler, matches: first } = this;
    if (count <= first) return;
    const plans = range(first, count).map((repeat) => planned.planOfAnyKind(repeat, scheduler.runner.score));
    const played = (await scheduler.measure(plans)).map((match, index) => {
      const seating = { players: match.players, rotateSeats: planned.written.rotateSeats };
      return {
        ...match,
        players: match.players.map((_, entry) => match.players[seatOf(entry, first + index, seating)]),
      };
    });
    this.measurements.push(...played);
    const [singly, all] = [range(first, count).map((match) => this.pooled(match, match + 1)), this.ofFirst(count)];
    for (const [index, { pooled, byMatch }] of this.series.entries()) {
      pooled.set(count, valueIn(all, this.figures[index]));
      byMatch.push(...singly.map((cell) => valueIn(cell, this.figures[index])));
    }
  }

  /** Of its first `count` matches. */
  trial(count: number = this.matches): Trial {
    const { objective, against } = this.question;
    const cell = this.ofFirst(count);
    const value = valueIn(cell, objective);
    const whose = objective.of === 'cell' ? cell : objective.of === 'worst' ? undefined : cell.players[objective.of];
    const known = whose?.intervals[objective.figure.name];
    const estimate =
      value === null
        ? { value, low: null, high: null }
        : known
          ? { value, low: known[0], high: known[1] }
          : around(value, this.batches(count));
    return { ...estimate, matches: count, ...outcomeOf(this.thresholds, cell), against: valueIn(cell, against) };
  }

  /** Both have played the same matches, so each batch is held against its twin. */
  gainOver(other: Contender): Estimate | null {
    const [own, theirs] = [this, other].map((one) => valueIn(one.ofFirst(this.matches), this.question.objective));
    if (own === null || theirs === null) return null;
    const twins = other.batches(this.matches);
    const differences = this.batches(this.matches).map((value, batch) => {
      const twin = twins[batch];
      return value === null || twin === null ? null : value - twin;
    });
    return around(own - theirs, differences);
  }

  private batches(count: number): (number | null)[] {
    const batches = Math.min(BATCHES, count);
    const end = (batch: number): number => Math.round((batch * count) / batches);
    return range(batches).map((batch) => valueIn(this.pooled(end(batch), end(batch + 1)), this.question.objective));
  }

  private ofFirst(count: number): Cell {
    if (this.latest?.count !== count) this.latest = { count, cell: this.pooled(0, count) };
    return this.latest.cell;
  }

  private pooled(from: number, to: number): Cell {
    return measureCell(this.asked, this.measurements.slice(from, to)).cell;
  }
}
