import { isDeepStrictEqual } from 'node:util';
import { greatest, sum } from 'd3-array';
import {
  type Cell,
  type CellComparison,
  type Change,
  type ChangeVerdict,
  type Comparison,
  cellLabel,
  counted,
  type MatchResult,
  type Results,
  reproduceCommand,
} from '../../reports/index.ts';
import { compareFigure, type Samples, samplesOf } from './compare-figure.ts';
import { describeChange } from './describe.ts';
import { worstVerdict } from './estimate.ts';
import { gatedFigures } from './gated-figures.ts';
import { differences, type Pair, pairCells, timePlayed } from './pair-cells.ts';

export const DEFAULT_TOLERANCE = 0.05;
export const RISK = 0.05;

export interface CompareOptions {
  /** The share of the baseline by which a figure may worsen. */
  readonly tolerance?: number;
  /** Judge these figures alone, and require each. */
  readonly metrics?: readonly string[];
  /** Leave out these figures, or all those of these metrics. */
  readonly ignore?: readonly string[];
}

/** In all that the baseline holds: it may be from before a metric was added, to the lab or to the game. */
function isIdentical({ baseline, current }: Pair): boolean {
  const isRepeated = ({ seed, status, metrics, wins }: MatchResult, index: number): boolean => {
    const now = current.matches[index];
    const sameFigures = Object.entries(metrics).every(([name, value]) => value === null || value === now.metrics[name]);
    return seed === now.seed && status === now.status && sameFigures && isDeepStrictEqual(wins ?? now.wins, now.wins);
  };
  return (
    current.runner === 'sim' && baseline.matches.length === current.matches.length && baseline.matches.every(isRepeated)
  );
}

/** With the unit that the stored timeout lacks. */
function settingsOf({ settings }: Cell): object {
  const { engine } = settings;
  return 'timeout' in engine ? { ...settings, engine: { ...engine, timeout: `${engine.timeout}ms` } } : settings;
}

/** What differs between two runs as wholes. A run stored without one of these facts is not said to differ in it. */
function unlikeRuns(before: Results, after: Results): string[] {
  const facts = ({ code, version, host }: Results): (string | null)[] => [
    code?.slice(0, 7) ?? null,
    version,
    host.browser,
  ];
  const [was, is] = [before, after].map(facts);
  return ["the game's code", "the lab's version", "the browser's version"].flatMap((name, fact) =>
    was[fact] && is[fact] && was[fact] !== is[fact] ? [`${name}: ${was[fact]} → ${is[fact]}`] : [],
  );
}

/** What differs in the game's code and settings, the time played, the lab and the browser. */
export function changesBetween(before: Results, after: Results, pairs = pairCells(after, before).pairs): string[] {
  const ofCells = pairs.flatMap((pair) => differences(settingsOf(pair.baseline), settingsOf(pair.current)));
  return [...unlikeRuns(before, after), ...new Set([...ofCells, ...pairs.flatMap(timePlayed)])];
}

/** The changes that decide a cell's verdict. */
export function decisive(changes: readonly Change[]): Change[] {
  return changes.filter(({ verdict, required }) => required || verdict !== 'inconclusive');
}

function describeCells(cells: readonly CellComparison[], verdict: ChangeVerdict): string | null {
  const such = cells.filter((cell) => cell.verdict === verdict);
  const changes = such.flatMap((cell) =>
    decisive(cell.changes).flatMap((change) => (change.verdict === verdict ? [{ cell, change }] : [])),
  );
  const most = greatest(changes, ({ change }) => Math.abs(change.severity));
  if (!most) return null;
  const where = cells.length > 1 ? ` at ${cellLabel(most.cell)}` : '';
  return `in ${such.length} of ${counted(cells.length, 'cell')}, above all ${describeChange(most.change)}${where}`;
}

function shortfall(run: Results, name: string): string | null {
  const { cells, plannedCells } = run;
  if (cells.length === 0) return `${name} has no cells`;
  return cells.length < plannedCells ? `${name} has only ${cells.length} of its ${plannedCells} cells` : null;
}

function conclude(
  current: Results,
  baseline: Results,
  { cells, unpaired }: Pick<Comparison, 'cells' | 'unpaired'>,
): { verdict: ChangeVerdict; summary: string } {
  const desyncs = current.cells.filter(({ status }) => status === 'desync').length;
  if (desyncs > 0) return { verdict: 'worse', summary: `Clients fell out of sync in ${counted(desyncs, 'cell')}.` };
  const worse = describeCells(cells, 'worse');
  if (worse) return { verdict: 'worse', summary: `Worse than the baseline ${worse}.` };
  const unclear = describeCells(cells, 'inconclusive');
  const gap =
    shortfall(current, 'this run') ??
    shortfall(baseline, 'the baseline') ??
    (unpaired.length > 0 ? `${counted(unpaired.length, 'cell')} could not be compared` : null) ??
    (unclear && `the matches do not rule out a regression ${unclear}`);
  if (gap) return { verdict: 'inconclusive', summary: `No verdict: ${gap}.` };
  const better = describeCells(cells, 'better');
  if (better) return { verdict: 'better', summary: `Nowhere worse than the baseline, and better ${better}.` };
  const how = cells.every(({ identical }) => identical) ? 'Identical to' : 'No worse than';
  return { verdict: 'same', summary: `${how} the baseline in ${counted(cells.length, 'cell')}.` };
}

/** Judges each figure of each cell against the baseline, with the match as the unit of chance. */
export function compareRuns(
  current: Results,
  baseline: Results,
  options: CompareOptions = {},
  baselinePath?: string,
): Comparison {
  const { tolerance = DEFAULT_TOLERANCE, metrics = [], ignore = [] } = options;
  const figures = gatedFigures(metrics, ignore);
  const { pairs, unpaired } = pairCells(current, baseline);
  const samples = pairs.map((pair): Samples[] => {
    const all = figures.map((figure) => samplesOf(pair, figure));
    const unmeasured = ({ before, after }: Samples): boolean => before.length + after.length === 0;
    // A figure that the user named must have data, even where the runs are identical.
    if (isIdentical(pair)) return metrics.length > 0 ? all.filter(({ before }) => before.length === 0) : [];
    return metrics.length > 0 ? all : all.filter((figure) => !unmeasured(figure));
  });
  // Bonferroni's correction, over both sides of every interval.
  const riskAmongAll = RISK / (2 * sum(samples, ({ length }) => length));
  const cells = pairs.map((pair, index): CellComparison => {
    const changes = samples[index].map((figure) => compareFigure(figure, { tolerance, riskAlone: RISK, riskAmongAll }));
    return {
      id: pair.current.id,
      baselineId: pair.baseline.id,
      params: pair.current.params,
      verdict: worstVerdict(decisive(changes).map(({ verdict }) => verdict)),
      identical: isIdentical(pair) && changes.length === 0,
      changes,
      reproduce: reproduceCommand(current, pair.current),
    };
  });
  const underTest = changesBetween(baseline, current, pairs);
  const conclusion = conclude(current, baseline, { cells, unpaired });
  if (ignore.length > 0) conclusion.summary += ` Left out: ${ignore.join(', ')}.`;
  const title = `"${baseline.label ?? baseline.name}" of ${baseline.timing.started.slice(0, 16).replace('T', ' ')} UTC`;
  const baselineName = baselinePath === undefined ? title : `${baselinePath} (${title})`;
  return { ...conclusion, baselineName, tolerance, confidence: 1 - RISK, underTest, cells, unpaired };
}
