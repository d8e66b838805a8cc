import { group } from 'd3-array';
import { type Cell, formatFigure, type Results, type Unpaired } from '../../reports/index.ts';
import { reach, unpairedEstimate } from './estimate.ts';

const LENGTH_TOLERANCE = 0.1;
const LENGTH_RISK = 0.005;

export interface Pair {
  readonly baseline: Cell;
  readonly current: Cell;
}

/** The same text for values that differ only in the order of their keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, inner) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** `name: before → after` for each setting that differs. */
export function differences(before: object, after: object, prefix = ''): string[] {
  const [was, is] = [before, after].map((side) => new Map<string, unknown>(Object.entries(side)));
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) => {
    const [old, now] = [was.get(key), is.get(key)];
    if (old instanceof Object && now instanceof Object) return differences(old, now, `${prefix}${key}.`);
    const [from, to] = [old, now].map((value) => (value instanceof Object ? canonical(value) : (value ?? 'none')));
    return from === to ? [] : [`${prefix}${key}: ${from} → ${to}`];
  });
}

function unlikeConditions({ baseline, current }: Pair, whose: string): string | null {
  const { fingerprint: before, ...was } = baseline.conditions;
  const { fingerprint: after, ...is } = current.conditions;
  if (before === after && was.duration === is.duration) return null;
  const named = differences(was, is).join('; ') || 'the content of a recording, a script or a profile';
  return `Its conditions differ from ${whose} (${named}).`;
}

const playedIn = ({ metrics }: Pick<Cell, 'metrics'>): number => metrics.playedShare ?? 1;

/** Names a difference in how much of the time was played, if there is one. */
export function timePlayed({ baseline, current }: Pair): string[] {
  const [before, after] = [baseline, current].map((cell) => formatFigure(playedIn(cell), 'share'));
  return before === after ? [] : [`time played: ${before} → ${after}`];
}

/** A shorter match has less of everything, which would read as better. Lengths that vary by chance are let be. */
function unlikeLengths(pair: Pair, whose: string): string | null {
  const [before, after] = [playedIn(pair.baseline), playedIn(pair.current)];
  const [was, is] = [pair.baseline, pair.current].map((cell) =>
    cell.matches.map(({ metrics }) => metrics.playedShare ?? playedIn(cell)),
  );
  const estimate = unpairedEstimate(was, is);
  const byChance = estimate ? reach([estimate], LENGTH_RISK) : 0;
  if (Math.abs(after - before) <= LENGTH_TOLERANCE * Math.max(before, after) + byChance) return null;
  return `Its game was over at another time than ${whose} (${timePlayed(pair)}).`;
}

function unfit(cell: Cell, where: string): string | null {
  return cell.status === 'ok' ? null : `Its status in ${where} is ${cell.status}: ${cell.reasons[0]}`;
}

function missing(cell: Cell, from: Results, where: string): Unpaired {
  const runners = from.runner.split(',');
  const reason = runners.includes(cell.runner)
    ? `It is missing from ${where}.`
    : `It ran on ${cell.runner}, but ${where} ran on ${runners.join(' and ')}.`;
  return { id: cell.id, params: cell.params, reason };
}

export function cellKey({ runner, params }: Cell): string {
  return canonical([runner, params]);
}

/** Why two valid cells cannot be compared; null if they can. `whose` names the one that the sentence is not about. */
export function obstacle(pair: Pair, whose: string): string | null {
  return unlikeConditions(pair, whose) ?? unlikeLengths(pair, whose);
}

/** Pairs cells by runner and params, and keeps the pairs that are valid and ran under the same conditions. */
export function pairCells(current: Results, baseline: Results): { pairs: Pair[]; unpaired: Unpaired[] } {
  const waiting = group(baseline.cells, cellKey);
  const pairs: Pair[] = [];
  const unpaired: Unpaired[] = [];
  for (const cell of current.cells) {
    const partner = waiting.get(cellKey(cell))?.shift();
    if (!partner) {
      unpaired.push(missing(cell, baseline, 'the baseline'));
      continue;
    }
    const pair = { baseline: partner, current: cell };
    const reason =
      unlikeConditions(pair, "the baseline's") ??
      unfit(cell, 'this run') ??
      unfit(partner, 'the baseline') ??
      unlikeLengths(pair, "the baseline's");
    if (reason) unpaired.push({ id: cell.id, params: cell.params, reason });
    else pairs.push(pair);
  }
  for (const cell of [...waiting.values()].flat()) unpaired.push(missing(cell, current, 'this run'));
  return { pairs, unpaired };
}
