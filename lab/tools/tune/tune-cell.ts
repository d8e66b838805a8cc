// Tunes one cell: a search on the file's seeds, then its winner against the file's own settings on fresh ones.
import { holds, type Trial, type Tuning } from '../../../reports/index.ts';
import type { Assignment } from '../../plan/experiment/assignment.ts';
import type { CellEntry, Experiment } from '../../plan/experiment/experiment.ts';
import { derivedSeed } from '../../plan/experiment/seeds.ts';
import { appliesTo, parseExpectation, type Threshold } from '../../plan/experiment/threshold.ts';
import type { Scheduler } from '../../run/scheduler.ts';
import type { Budget } from './budget.ts';
import { Contender } from './contender.ts';
import type { Point } from './grid.ts';
import type { Question } from './question.ts';
import { allowance, race, type Track } from './race.ts';
import { type Candidate, finalists, type Goal, type Standing, tradeOff } from './standings.ts';
import type { TunedSettings } from './tuned-settings.ts';

/** Fewer give no interval worth the name. */
const FEWEST_MATCHES = 8;
/** The confirmation looks at the clock this often, since its pace may differ from the search's. */
const CONFIRMATION_ROUNDS = 10;

/** Where some cells are played, and with which settings. */
export interface Venue {
  readonly experiment: Experiment;
  readonly scheduler: Scheduler;
}

export interface CellWork extends Venue {
  readonly entry: CellEntry;
  /** The experiment without the search's settings laid over it. */
  readonly asWritten: Experiment;
  readonly settings: TunedSettings;
  readonly question: Question;
  readonly budget: Budget;
  /** The command that runs the cell with these changes, each as `PATH=VALUE`. */
  reproduce(changes: readonly string[]): string | null;
  onProgress(stage: 'searching' | 'confirming', matches: number): void;
}

export interface TunedCell {
  readonly tuning: Tuning;
  /** Has the winner play some of its fresh matches on another runner, and adds that to the tuning. */
  confirmAt(venue: Venue, matches: number): Promise<void>;
}

class CellTuning {
  private readonly thresholds: readonly Threshold[];
  private readonly searched = new Map<string, { point: Point; contender: Contender }>();
  private readonly warnings: string[] = [];
  private readonly freshSeed: Assignment;
  private readonly goal: Goal;

  constructor(
    private readonly work: CellWork,
    { seed, repeats }: { seed: number; repeats: number },
  ) {
    const { experiment, entry, question } = work;
    this.thresholds = experiment.thresholds.filter((one) => appliesTo(one, experiment.matrix.params(entry.index)));
    this.freshSeed = { keys: ['seed'], value: derivedSeed(seed, 'confirmation'), placeOf: () => 'tune' };
    this.goal = {
      direction: question.names.direction,
      against: question.against.figure.better,
      constraints: this.thresholds
        .map(({ expect }) => parseExpectation(expect))
        .map((one) => (value) => holds(one, value)),
      matches: Math.max(FEWEST_MATCHES, repeats),
      negligible: question.objective.figure.floor / 4,
    };
  }

  async run(): Promise<TunedCell> {
    const { entry, experiment, asWritten, settings, question, budget, scheduler } = this.work;
    const own = await this.contender({ experiment: asWritten, scheduler }, [this.freshSeed]);
    await this.play(own, FEWEST_MATCHES / 2);
    budget.warmedUp();
    await this.play(own, FEWEST_MATCHES);
    const { standings, settled } = await race(settings.grid, this.goal, this.track());
    if (!settled && this.timeLeftToSearch() < this.goal.matches) {
      this.warnings.push('The time ran out while other settings could still win. Raise --budget to be surer.');
    }
    const winner = await this.confirmed(standings, own);
    const front = tradeOff(standings);
    const tuning = {
      id: entry.id,
      params: experiment.matrix.params(entry.index),
      ...question.names,
      best: winner?.best ?? null,
      own: own.trial(),
      gain: winner?.contender.gainOver(own) ?? null,
      confirmation: null as Tuning['confirmation'],
      trials: [...this.searched.values()]
        .filter(({ contender }) => contender.matches > 0)
        .map(({ point, contender }) => ({
          ...settings.at(point),
          ...contender.trial(),
          tradeOff: front.some(({ candidate }) => candidate.point.join() === point.join()),
        })),
      matches: budget.played,
      combinations: settings.grid.size,
      warnings: this.warnings,
    };
    return {
      tuning,
      confirmAt: async (venue, matches) => {
        tuning.confirmation = winner && (await this.confirmAt(venue, matches, winner));
      },
    };
  }

  private async contender({ experiment, scheduler }: Venue, changes: readonly Assignment[]): Promise<Contender> {
    const planned = await experiment.cell(this.work.entry.index, ...changes);
    return new Contender(planned, scheduler, this.work.question, this.thresholds);
  }

  private async play(
    contender: Contender,
    matches: number,
    stage: 'searching' | 'confirming' = 'searching',
  ): Promise<void> {
    const more = Math.max(0, matches - contender.matches);
    await contender.playTo(matches);
    this.work.budget.played += more;
    this.work.onProgress(stage, this.work.budget.played);
  }

  /** In matches. Two full sets are kept back to confirm the winner, but no more than half of all. */
  private timeLeftToSearch(): number {
    const { budget } = this.work;
    const affordable = budget.affordable();
    return affordable - Math.min(2 * this.goal.matches, (budget.played + affordable) / 2);
  }

  private track(): Track {
    const { settings, budget, scheduler } = this.work;
    const end = budget.played + allowance(settings.grid, this.goal);
    return {
      left: () => Math.min(end - budget.played, this.timeLeftToSearch()),
      play: async (entries) => {
        const played = new Map<Point, Candidate>();
        await scheduler.each(entries, async ({ point, matches }) => {
          if (this.timeLeftToSearch() <= 0) return;
          const contender =
            this.searched.get(point.join())?.contender ??
            (await this.contender(this.work, settings.assignments(point)));
          this.searched.set(point.join(), { point, contender });
          await this.play(contender, matches);
          const [objective, against, ...constraints] = contender.series;
          played.set(point, { point, matches, objective, against, constraints });
        });
        return entries.flatMap(({ point }) => played.get(point) ?? []);
      },
    };
  }

  /** The first finalist that meets the thresholds on fresh seeds. */
  private async confirmed(standings: readonly Standing[], own: Contender): Promise<Winner | null> {
    const { budget, settings } = this.work;
    for (const [rank, { point }] of finalists(standings).entries()) {
      if (rank > 0 && budget.affordable() < own.matches) break;
      const contender = await this.contender(this.work, [...settings.assignments(point), this.freshSeed]);
      await (rank === 0 ? this.playLevel(own, contender) : this.play(contender, own.matches, 'confirming'));
      const trial = contender.trial();
      const changes = Object.entries(settings.at(point).written).map(([path, value]) => `${path}=${value}`);
      const { value, low, high } = trial;
      if (trial.outcome === 'passes' && value !== null && low !== null && high !== null) {
        const reproduce = this.work.reproduce([...changes, `seed=${this.freshSeed.value}`, `repeats=${own.matches}`]);
        return { point, contender, best: { ...settings.at(point), ...trial, value, low, high, reproduce } };
      }
      const why = trial.reasons[0] ?? trial.missed.map(({ expect }) => expect).join(', ');
      this.warnings.push(`${changes.join(', ')} led the search, but did not hold on fresh seeds: ${why}`);
    }
    return null;
  }

  /** Both play the same matches: all of them, or as many as there is time for. */
  private async playLevel(own: Contender, other: Contender): Promise<void> {
    const { budget, scheduler } = this.work;
    const all = this.goal.matches;
    const round = Math.max(FEWEST_MATCHES, scheduler.runner.capacity, Math.ceil(all / CONFIRMATION_ROUNDS));
    let more = Math.min(round, all);
    while (more > 0) {
      const matches = other.matches + more;
      await Promise.all([own, other].map((one) => this.play(one, matches, 'confirming')));
      more = Math.min(round, all - matches, Math.floor(budget.affordable() / 2));
    }
    if (other.matches < all) {
      this.warnings.push(`There was time to confirm on ${other.matches} matches, not ${all}. Raise --budget.`);
    }
  }

  private async confirmAt(
    venue: Venue,
    matches: number,
    { point, contender: winner }: Winner,
  ): Promise<Tuning['confirmation']> {
    const contender = await this.contender(venue, [...this.work.settings.assignments(point), this.freshSeed]);
    await this.play(contender, Math.min(matches, winner.matches), 'confirming');
    const [trial, twin] = [contender.trial(), winner.trial(contender.matches)];
    // A few matches may miss a threshold by chance, on any runner.
    const isNew = ({ expect }: Trial['missed'][number]): boolean => twin.missed.every((miss) => miss.expect !== expect);
    return {
      runner: venue.scheduler.runner.name,
      trial,
      twin,
      holds: trial.value !== null && !trial.missed.some(isNew),
    };
  }
}

interface Winner {
  readonly point: Point;
  readonly contender: Contender;
  readonly best: NonNullable<Tuning['best']>;
}

export async function tuneCell(work: CellWork): Promise<TunedCell> {
  return new CellTuning(work, (await work.experiment.cell(work.entry.index)).written).run();
}
