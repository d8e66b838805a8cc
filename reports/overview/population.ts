// A population's result in words, for the terminal and the page alike.
import type { BadMatch, Cell, PopulationResult, Share } from '../results/index.ts';
import { formatFigure } from '../results/metrics.ts';
import { shellLine } from '../results/shell-line.ts';
import { figureText } from './row.ts';
import { counted, listed } from './wording.ts';

/** A cell whose matches drew their players. */
export interface PopulationCell {
  /** An index into the overview's rows. */
  readonly row: number;
  readonly description: string;
  readonly share: Share | null;
  readonly result: PopulationResult;
}

export function populationCell({ population, conditions, metrics, intervals }: Cell, row: number): PopulationCell[] {
  if (!population) return [];
  const [value, [low, high] = [0, 1]] = [metrics.playableRate ?? null, intervals.playableRate];
  const share = value === null ? null : { value, low, high, of: population.judged };
  return [{ row, description: conditions.population ?? '', share, result: population }];
}

/** The command that tells of the worst-served command of a bad match. */
export function explainCommand(dir: string, cell: string, { match }: BadMatch): string {
  return shellLine(['zerolag', 'explain', dir, '--cell', cell, '--match', String(match)]);
}

/** `72.3% (69.4–75.0%)`. */
export function shareText(share: Pick<Share, 'value' | 'low' | 'high'> | null): string {
  if (!share) return 'none drawn';
  const [value, low, high] = [share.value, share.low, share.high].map((one) => Number((one * 100).toFixed(1)));
  return `${value}% (${low}–${high}%)`;
}

/** What the unplayable matches have in common, and which conditions they broke. */
export function commonGround({ unplayable, segments, culprits, misses }: PopulationResult): string[] {
  if (unplayable === 0) return [];
  const ofBad = (count: number): string => formatFigure(count / unplayable, 'share');
  const blamed = culprits.map(({ by, name, matches }, rank) => {
    const share = formatFigure(segments.find((one) => one.by === by && one.name === name)?.share, 'share');
    const who = `a player with ${name.startsWith(by) ? name : `${by} ${name}`} (${share} of players)`;
    return rank === 0
      ? `Of the ${counted(unplayable, 'unplayable match', 'unplayable matches')}, ${ofBad(matches)} have ${who}.`
      : `Another ${ofBad(matches)} have ${who}.`;
  });
  const broken = misses.slice(0, 3).map(({ expect, matches }) => `${expect} (in ${ofBad(matches)})`);
  return [
    ...(blamed.length > 0 ? blamed : ['No segment stands out among the unplayable matches.']),
    ...(broken.length > 0 ? [`The conditions that they break: ${listed(broken)}.`] : []),
  ];
}

/** `Player 1 (3g, low-phone) needs cancelRate < 1%, but it is 64%.` for each player who missed a condition. */
export function sufferers({ players }: BadMatch): string[] {
  return players.flatMap(({ segments, misses: [miss] }, seat) => {
    if (!miss) return [];
    const value = miss.value === null ? 'has no figure' : `is ${figureText(miss.metric, miss.value)}`;
    return [`Player ${seat} (${segments.join(', ')}) needs ${miss.expect}, but it ${value}.`];
  });
}
