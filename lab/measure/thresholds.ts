import { greatest, least, max, min } from 'd3-array';
import { type Cell, counted, holds, type Metrics, readingOf, type ThresholdOutcome } from '../../reports/index.ts';
import { appliesTo, type Expectation, parseExpectation, type Threshold } from '../plan/experiment/threshold.ts';

/** A player with nothing to measure is passed over. One whose figure is unknown could be the worst, so there is none. */
function worstPlayer({ players }: Cell, expectation: Expectation): Metrics | undefined {
  const { figure, operator } = expectation;
  const all = players.map(({ metrics }) => metrics);
  const readings = all.map((_, player) => readingOf(figure.name, all, player));
  const lowIsBad = figure.better === 'neither' ? operator.includes('>') : figure.better === 'higher';
  const measured = all.filter((_, player) => typeof readings[player] === 'number');
  const breaking = measured.filter((metrics) => !holds(expectation, metrics[figure.name] ?? 0));
  const among = figure.better === 'neither' && breaking.length > 0 ? breaking : measured;
  const worst = (lowIsBad ? least : greatest)(among, (metrics: Metrics) => metrics[figure.name] ?? 0);
  const isUnknown = readings.some((reading) => reading === 'neverShown' || reading === 'unmeasured');
  return isUnknown && !(worst && breaking.includes(worst)) ? undefined : worst;
}

/** The figures that a threshold speaks of. An invalid or failed cell has none. */
export function figuresFor(cell: Cell, expectation: Expectation): Metrics | undefined {
  const { of } = expectation;
  if (cell.status === 'invalid' || cell.status === 'failed') return undefined;
  if (of === 'worst') return worstPlayer(cell, expectation);
  return (of === 'cell' ? cell : cell.players[of])?.metrics;
}

/** The share of samples that may miss, for a threshold on a percentile or on a share. */
function allowedShare({ figure, operator, limit }: Expectation): number | null {
  if (figure.statistic === 'p95') return 0.05;
  if (figure.statistic === 'p99') return 0.01;
  if (figure.statistic === 'p50') return 0.5;
  if (figure.unit !== 'share' || limit <= 0 || limit >= 1) return null;
  return operator.includes('<') ? limit : operator.includes('>') ? 1 - limit : null;
}

function samplesBehind({ figure }: Expectation, metrics: Metrics, cell: Cell): number | null {
  if (figure.statistic) return metrics[`${figure.metric}.count`] ?? null;
  if (figure.name === 'playableRate' || figure.name === 'winRate') return cell.matches.length;
  const [issued, cancellable] = [metrics['commands.issued'] ?? null, metrics['commands.cancellable']];
  if (issued === null) return null;
  // A run stored without the count of each kind had no more of either than of both.
  if (figure.name === 'cancelRate') return cancellable ?? issued;
  if (figure.name === 'deferRate') return issued - (cancellable ?? 0);
  return figure.name === 'lostRate' ? issued : null;
}

/** With fewer samples than this, a game right at the limit shows no miss at all more than one time in twenty. */
function samplesNeeded(expectation: Expectation): number {
  const share = allowedShare(expectation);
  return share === null ? 0 : Math.ceil(Math.log(0.05) / Math.log1p(-share));
}

/** `thin` has the samples of each cell that passed on too few. */
function thinWarning(expect: string, thin: readonly number[], needed: number): string | null {
  if (thin.length === 0) return null;
  const [fewest = 0, most] = [min(thin), max(thin)];
  const samples = `${fewest === most ? 'only' : 'as few as'} ${counted(fewest, 'sample')}`;
  const where = thin.length > 1 && fewest === most ? ` in each of ${counted(thin.length, 'cell')}` : '';
  return `${expect} holds on ${samples}${where}, and it takes ${needed.toLocaleString('en-US')} to show that. Raise repeats or duration.`;
}

/** Goes through the cells once. No data is never a pass. Throws `SettingError` on a threshold that cannot be read. */
export function judgeThresholds(thresholds: readonly Threshold[], cells: Iterable<Cell>): ThresholdOutcome[] {
  const tallies = thresholds.map((threshold) => ({
    threshold,
    expectation: parseExpectation(threshold.expect),
    matched: 0,
    misses: [] as ThresholdOutcome['misses'],
    thin: [] as number[],
  }));
  for (const cell of cells) {
    for (const tally of tallies.filter(({ threshold }) => appliesTo(threshold, cell.params))) {
      const { expectation } = tally;
      const metrics = figuresFor(cell, expectation) ?? {};
      const value = metrics[expectation.figure.name] ?? null;
      const samples = samplesBehind(expectation, metrics, cell) ?? Infinity;
      tally.matched++;
      if (value === null || !holds(expectation, value)) tally.misses.push({ cell: cell.id, value });
      else if (samples < samplesNeeded(expectation)) tally.thin.push(samples);
    }
  }
  return tallies.map(({ threshold: { expect, where }, expectation, matched, misses, thin }) => {
    const failed = misses.some(({ value }) => value !== null);
    const outcome = failed ? 'failed' : matched === 0 || misses.length > 0 ? 'noData' : 'passed';
    const warning = failed ? null : thinWarning(expect, thin, samplesNeeded(expectation));
    return { expect, where, metric: expectation.figure.name, outcome, matched, misses, warning };
  });
}
