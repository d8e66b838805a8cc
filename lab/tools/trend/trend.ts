import { basename, resolve } from 'node:path';
import { mean, pairs, sum } from 'd3-array';
import {
  type Cell,
  cellLabel,
  cellOfDrift,
  counted,
  type Drift,
  driftCourse,
  driftSize,
  figureNamed,
  type Interval,
  type Results,
  type Trend,
  type TrendCell,
  type TrendPoint,
  type TrendRun,
} from '../../../reports/index.ts';
import { compareFigure, harmOf, marginOf, type Series, samplesOf, seriesOf } from '../../compare/compare-figure.ts';
import { type CompareOptions, changesBetween, DEFAULT_TOLERANCE, RISK } from '../../compare/compare-runs.ts';
import { canDrift, type DriftRules, driftStart } from '../../compare/drift.ts';
import { type GatedFigure, gatedFigures } from '../../compare/gated-figures.ts';
import { InputError } from '../../exit.ts';
import { meanInterval, shareInterval } from '../../measure/intervals.ts';
import { rounded } from '../../measure/tally.ts';
import { resultsOf } from '../../store/read-results.ts';
import { type History, historiesOf } from './histories.ts';

/** What a reader looks for first. The other figures follow in the order of the table of metrics. */
const FIRST = [
  'playableRate',
  'cancelRate',
  'inputLatency.mean',
  'deliveryLatency.mean',
  'rollbackDepth.mean',
  'cpuMsPerSecond',
];

/** One figure of one cell, in the runs that measured it. */
interface Course {
  readonly history: History;
  readonly figure: GatedFigure;
  readonly runs: readonly (Series & History['entries'][number])[];
}

function coursesOf(history: History, figures: readonly GatedFigure[]): Course[] {
  const { entries } = history;
  return figures.flatMap((figure) => {
    const series = seriesOf(
      entries.map(({ cell }) => cell),
      figure,
    );
    const runs = entries
      .map((entry, index) => ({ ...entry, ...series[index] }))
      .filter(({ values }) => values.length > 0);
    return runs.length > 0 ? [{ history, figure, runs }] : [];
  });
}

function intervalOf(values: readonly number[], cell: Cell, { name, unit }: GatedFigure): Interval | null {
  // The stored one is that of all players together, who always win half.
  if (name === 'winRate') return shareInterval(sum(values), values.length);
  const interval = cell.intervals[name] ?? meanInterval(values.map((value) => [value, 1]));
  const [least, most] = [
    name.startsWith('game.') ? -Infinity : 0,
    unit === 'share' && name !== 'relay.cpu' ? 1 : Infinity,
  ];
  return interval && [Math.max(least, interval[0]), Math.min(most, interval[1])];
}

function pointsOf({ figure, runs }: Course, count: number): (TrendPoint | null)[] {
  const points = new Array<TrendPoint | null>(count).fill(null);
  for (const { run, cell, values } of runs) {
    points[run] = {
      value: rounded(mean(values) ?? 0),
      interval: intervalOf(values, cell, figure),
      matches: values.length,
    };
  }
  return points;
}

function driftOf({ history, figure, runs }: Course, rules: DriftRules): Drift | null {
  const start = driftStart(runs, figure, rules);
  if (start === null) return null;
  const span = runs.slice(start);
  const [first, last] = [span[0], span[span.length - 1]];
  const [from, to] = [first, last].map(({ values }) => rounded(mean(values) ?? 0));
  const jumps = pairs(span).flatMap(([before, after]) => {
    const { verdict } = compareFigure(samplesOf({ baseline: before.cell, current: after.cell }, figure), rules);
    return verdict === 'worse' ? [after.run] : [];
  });
  const margin = rounded(marginOf(figure, from, rules.tolerance));
  return { cell: history.latest.id, metric: figure.name, from, to, since: first.run, until: last.run, margin, jumps };
}

function runsOf(results: readonly Results[], given: readonly (string | Results)[]): TrendRun[] {
  return results.map((run, index) => {
    const { label, commit, host, timing } = run;
    const path = given[index];
    const isOwnCommit = results.every((other, at) => at === index || other.commit !== commit);
    const file = typeof path === 'string' ? basename(resolve(path).replace(/[/\\]results\.json$|\.json$/, '')) : null;
    const title = label || (isOwnCommit && commit?.slice(0, 7)) || file || `run ${index + 1}`;
    const changes = index > 0 ? changesBetween(results[index - 1], run) : [];
    return { label, commit, title, started: timing.started, browser: host.browser, changes };
  });
}

function warningsOf(results: readonly Results[], runs: readonly TrendRun[]): string[] {
  const early = runs.findIndex(({ started }, index) => index > 0 && started < runs[index - 1].started);
  const inRealTime = results.filter(({ runner }) => runner !== 'sim');
  const processors = new Set(inRealTime.map(({ host }) => host.cpu));
  return [
    ...(early > 0
      ? [`${runs[early].title} was played before ${runs[early - 1].title}, but is given after it. Check the order.`]
      : []),
    ...(processors.size > 1 ? [`The runs were played on different CPUs: ${[...processors].join('; ')}.`] : []),
  ];
}

/** `current` are the cells of the last run. */
function conclude(
  trend: Omit<Trend, 'outcome' | 'summary'>,
  current: readonly TrendCell[],
  isWhole: boolean,
): Pick<Trend, 'outcome' | 'summary'> {
  const { drifts, runs, cells } = trend;
  const [worst] = drifts;
  if (worst) {
    const where = cells.length > 1 ? ` at ${cellLabel(cellOfDrift(trend, worst))}` : '';
    const others = drifts.length > 1 ? ` ${counted(drifts.length - 1, 'more figure')} drifted too.` : '';
    const what = `${figureNamed(worst.metric)?.label}${where} went ${driftSize(worst)}`;
    return { outcome: 'drifting', summary: `${what} ${driftCourse(trend, worst)}.${others}` };
  }
  const unjudged = current.filter(({ judged }) => !judged).length;
  if (!isWhole) return { outcome: 'unjudged', summary: 'The last run lacks some of its cells.' };
  if (unjudged === 0) {
    const summary = `No figure has worsened beyond chance and the margin, over ${counted(runs.length, 'run')} of ${counted(current.length, 'cell')}.`;
    return { outcome: 'steady', summary };
  }
  const needs =
    'A cell must be valid in the last run and in an earlier one with the same conditions, or in three earlier ones if it has no repeats.';
  return {
    outcome: 'unjudged',
    summary: `${unjudged} of ${counted(current.length, 'cell')} could not be judged. ${needs}`,
  };
}

/** Follows each figure over runs, oldest first, and names those that have worsened. Throws `InputError` on bad input. */
export function trend(given: readonly (string | Results)[], options: CompareOptions = {}): Trend {
  if (given.length === 0) throw new InputError('Name the runs, oldest first.');
  const { tolerance = DEFAULT_TOLERANCE, metrics = [], ignore } = options;
  const rank = ({ name }: GatedFigure): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const figures = gatedFigures(metrics, ignore).sort((a, b) => rank(a) - rank(b));
  const results = given.map(resultsOf);
  const last = results[results.length - 1];
  const histories = historiesOf(results).map((history) => ({ ...history, courses: coursesOf(history, figures) }));
  const isJudged = ({ runs }: Course): boolean => canDrift(runs) && runs[runs.length - 1].run === results.length - 1;
  const judged = histories.flatMap(({ courses }) => courses.filter(isJudged));
  // Bonferroni's correction, as in the gate.
  const rules = { tolerance, riskAlone: RISK, riskAmongAll: RISK / (2 * judged.length) };
  const severity = ({ metric, from, to, margin }: Drift): number =>
    harmOf(figures.find(({ name }) => name === metric) as GatedFigure, to - from) / margin;
  const drifts = judged.flatMap((course) => driftOf(course, rules) ?? []).sort((a, b) => severity(b) - severity(a));
  const cells = histories.map(({ latest: { id, params }, leftOut, courses }): TrendCell => {
    const points = courses.map((course) => [course.figure.name, pointsOf(course, results.length)]);
    return { id, params, figures: Object.fromEntries(points), leftOut, judged: courses.some(isJudged) };
  });
  const runs = runsOf(results, given);
  const found = {
    name: last.name,
    tolerance,
    confidence: 1 - RISK,
    warnings: warningsOf(results, runs),
    runs,
    drifts,
    cells,
  };
  const isWhole = last.cells.length >= Math.max(1, last.plannedCells);
  return { ...conclude(found, cells.slice(0, last.cells.length), isWhole), ...found };
}
