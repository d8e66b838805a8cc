// What the matches so far say of each candidate. All candidates play the same matches in the same order, so each is
// compared with the one that has played the most, on the matches that both have played: luck that they share cancels.
import { extent, greatest, max, mean, range, sort, variance } from 'd3-array';
import jStat from 'jstat';
import type { Figure } from '../../../reports/index.ts';
import type { Point } from './grid.ts';

/** One figure of one candidate. */
export interface Series {
  /** Over its first matches, by their number, for each number at which it paused. Null is no valid figure. */
  readonly pooled: ReadonlyMap<number, number | null>;
  readonly byMatch: readonly (number | null)[];
}

export interface Candidate {
  readonly point: Point;
  readonly matches: number;
  readonly objective: Series;
  /** The figure that the objective is traded against. */
  readonly against: Series;
  /** In the order of `Goal.constraints`. */
  readonly constraints: readonly Series[];
}

export interface Goal {
  readonly direction: 'maximize' | 'minimize';
  /** Which way the other figure of the trade-off is better. It decides between equals. */
  readonly against: Figure['better'];
  readonly constraints: readonly ((value: number) => boolean)[];
  /** The most matches that a candidate plays. */
  readonly matches: number;
  /** A gain of less is not worth more matches. */
  readonly negligible: number;
}

export interface Standing {
  readonly candidate: Candidate;
  /** Higher is better. A lead counts only as far as it is unlikely to be luck. */
  readonly merit: number;
  /** The other figure, turned so that lower is better, and its standard error. */
  readonly cost: number;
  readonly costError: number;
  /** The chance that it would meet the constraints, had it played every match. */
  readonly allowed: number;
  /** The chance that it would then also beat the leader. */
  readonly promise: number;
}

const MOST_FINALISTS = 3;

interface Forecast {
  readonly value: number;
  /** Standard errors: of its distance from the reference, and of the value itself. */
  readonly apart: number;
  readonly error: number;
}

/**
 * Of the mean of some samples, as a forecast for `all` of them. A few equal samples prove little, so one more is
 * assumed that is off by `surprise`.
 */
function errorOf(samples: readonly number[], all: number, surprise: number): number {
  const count = Math.max(1, samples.length);
  const squares = (variance(samples) ?? 0) * (count - 1) + surprise ** 2;
  return (Math.sqrt(squares) / count) * Math.sqrt(Math.max(0, 1 - count / all));
}

/** For each candidate; null for one without a valid figure. */
function forecasts(series: readonly Series[], all: number): (Forecast | null)[] {
  const latest = ({ pooled, byMatch }: Series): number | null => pooled.get(byMatch.length) ?? null;
  const valid = series.filter((one) => latest(one) !== null);
  const reference = greatest(valid, ({ byMatch }) => byMatch.length);
  if (!reference) return series.map(() => null);
  const spreads = valid.map(({ byMatch }) => extent(byMatch, (value) => value));
  const surprise = max(spreads, ([low = 0, high = 0]) => high - low) ?? 0;
  const shared = errorOf(
    reference.byMatch.filter((value) => value !== null),
    all,
    surprise,
  );
  return series.map((one) => {
    const value = latest(one);
    if (value === null) return null;
    const luck = (reference.pooled.get(one.byMatch.length) ?? latest(reference) ?? 0) - (latest(reference) ?? 0);
    const differences = one.byMatch.flatMap((own, match) => {
      const other = reference.byMatch[match];
      return own === null || other === null ? [] : [own - other];
    });
    const apart = one === reference ? 0 : errorOf(differences, all, surprise);
    return { value: value - luck, apart, error: Math.hypot(apart, shared) };
  });
}

const NORMAL_SCORES = range(0.5, 25).map((rank) => jStat.normal.inv(rank / 25, 0, 1));

function chanceThat(holds: (value: number) => boolean, value: number, error: number): number {
  return mean(NORMAL_SCORES, (score) => Number(holds(value + score * error))) ?? 0;
}

/** Those that probably meet the constraints come first, the best of them at the top. */
export function standingsOf(all: readonly Candidate[], goal: Goal): Standing[] {
  const costSign = goal.against === 'higher' ? -1 : 1;
  // Of those that have played the most, the cheapest comes first, and so is the one to beat.
  const candidates = sort(all, ({ against, matches }) => costSign * (against.pooled.get(matches) ?? 0));
  const sign = goal.direction === 'maximize' ? 1 : -1;
  const objectives = forecasts(
    candidates.map(({ objective }) => objective),
    goal.matches,
  );
  const others = forecasts(
    candidates.map(({ against }) => against),
    goal.matches,
  );
  const limits = goal.constraints.map((holds, index) =>
    forecasts(
      candidates.map(({ constraints }) => constraints[index]),
      goal.matches,
    ).map((forecast) => (forecast ? chanceThat(holds, forecast.value, forecast.error) : 0)),
  );
  const ranked = candidates
    .flatMap((candidate, index) => {
      const objective = objectives[index];
      if (!objective) return [];
      const allowed = limits.reduce((chance, limit) => chance * limit[index], 1);
      const [value, apart] = [sign * objective.value, objective.apart];
      const other = others[index];
      const cost = other ? costSign * other.value : Infinity;
      return [{ candidate, allowed, value, apart, merit: value - apart, cost, costError: other?.apart ?? 0 }];
    })
    .sort((one, other) => Number(isAllowed(other)) - Number(isAllowed(one)) || byMerit(one, other));
  const [leader] = ranked;
  return ranked.map(({ value, apart, ...standing }) => {
    // For one that is clearly cheaper, a draw is a win.
    const bar = isAllowed(leader) ? leader.value + (isCheaper(standing, leader) ? 0 : goal.negligible) : -Infinity;
    const wins = chanceThat((reached) => reached > bar, value, Math.hypot(apart, leader.apart));
    return { ...standing, promise: standing.allowed * wins };
  });
}

type Rank = Pick<Standing, 'merit' | 'cost' | 'costError'>;

function byMerit(one: Rank, other: Rank): number {
  return other.merit - one.merit || one.cost - other.cost;
}

function isCheaper(one: Rank, other: Rank): boolean {
  return one.cost + one.costError < other.cost;
}

export function isAllowed({ allowed }: Pick<Standing, 'allowed'>): boolean {
  return allowed >= 0.5;
}

/** The leader, and then the best of those that are surer to meet the constraints, in case it does not. */
export function finalists(standings: readonly Standing[]): Candidate[] {
  const chosen: Standing[] = [];
  for (const standing of standings.filter(isAllowed)) {
    if (chosen.length < MOST_FINALISTS && chosen.every(({ allowed }) => standing.allowed > allowed))
      chosen.push(standing);
  }
  return chosen.map(({ candidate }) => candidate);
}

/** Those that no other beats both in the objective and in the other figure, whether or not they meet the constraints. */
export function tradeOff(standings: readonly Standing[]): Standing[] {
  const front: Standing[] = [];
  for (const one of standings.filter(({ cost }) => cost < Infinity).sort(byMerit)) {
    if (front.every((better) => isCheaper(one, better))) front.push(one);
  }
  return front;
}
