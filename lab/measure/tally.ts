import {
  type DistributionName,
  type Histogram,
  histogramOf,
  METRICS,
  type Metrics,
  mergeHistograms,
  type ScalarName,
  STATISTICS,
  statisticsOf,
} from '../../reports/index.ts';

/** A rate or a share keeps both of its parts, so that tallies add up. A count has no `per`. */
export type Quotient = readonly [amount: number, per?: number];

/** What was counted and sampled, for one player or pooled. What was not measured is absent. */
export interface Tally {
  readonly scalars: Partial<Record<ScalarName, Quotient>>;
  readonly histograms: Partial<Record<DistributionName, Histogram>>;
}

export const NOTHING_MEASURED: Tally = { scalars: {}, histograms: {} };

const MATCH_METRICS = METRICS.filter(({ kind }) => kind === 'matches');
const DISTRIBUTIONS = MATCH_METRICS.filter((metric) => metric.distribution).map(({ name }) => name as DistributionName);
const SCALARS = MATCH_METRICS.filter((metric) => !metric.distribution).map(({ name }) => name as ScalarName);

/** Samples of the game's own figures, by the names that the game gave them. */
export function gameTally(samples: Iterable<readonly [name: string, values: readonly number[]]>): Tally {
  const named = Array.from(samples, ([name, values]) => [`game.${name}`, histogramOf(values, { signed: true })]);
  return { scalars: {}, histograms: Object.fromEntries(named) };
}

/** The game's own metrics in any of the tallies. */
export function gameMetricsIn(tallies: readonly Tally[]): DistributionName[] {
  const names = new Set(tallies.flatMap(({ histograms }) => Object.keys(histograms)));
  return [...names].filter((name): name is `game.${string}` => name.startsWith('game.'));
}

function add([amount, per]: Quotient, [more, morePer]: Quotient): Quotient {
  return per === undefined ? [amount + more] : [amount + more, per + (morePer ?? 0)];
}

export function pool(tallies: readonly Tally[]): Tally {
  const pooled: Tally = { scalars: {}, histograms: {} };
  for (const name of SCALARS) {
    const parts = tallies.map(({ scalars }) => scalars[name]).filter((part) => part !== undefined);
    if (parts.length > 0) pooled.scalars[name] = parts.reduce(add);
  }
  for (const name of [...DISTRIBUTIONS, ...gameMetricsIn(tallies)]) {
    const parts = tallies.map(({ histograms }) => histograms[name]).filter((part) => part !== undefined);
    if (parts.length > 0) pooled.histograms[name] = parts.length === 1 ? parts[0] : mergeHistograms(parts);
  }
  return pooled;
}

/** Six digits are more than any measurement holds, and keep stored runs small. */
export function rounded(value: number): number;
export function rounded(value: number | null): number | null;
export function rounded(value: number | null): number | null {
  return value === null || Number.isInteger(value) ? value : Number(value.toPrecision(6));
}

export function divided(quotient: Quotient | undefined): number | null {
  if (!quotient) return null;
  const [amount, per = 1] = quotient;
  return per > 0 ? rounded(amount / per) : null;
}

/** Every figure of a match in the table's order, and then the game's own. */
export function metricsOf(tally: Tally): Metrics {
  const { scalars, histograms } = tally;
  const own = gameMetricsIn([tally]).map((name) => ({ name, distribution: true }));
  const figures: [string, number | null][] = [];
  for (const { name, distribution } of [...MATCH_METRICS, ...own]) {
    if (distribution) {
      const statistics = statisticsOf(histograms[name as DistributionName] ?? null);
      for (const statistic of STATISTICS) figures.push([`${name}.${statistic}`, rounded(statistics[statistic])]);
    } else {
      figures.push([name, divided(scalars[name as ScalarName])]);
    }
  }
  return Object.fromEntries(figures);
}
