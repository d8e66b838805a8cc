// How a cell's matches went for the players whom its population gave them.
import { greatest, max, rollups, sort } from 'd3-array';
import jStat from 'jstat';
import {
  type BadMatch,
  figureNamed,
  type Miss,
  type Playability,
  type PopulationResult,
  type Share,
} from '../../reports/index.ts';
import type { Segment } from '../plan/population/population.ts';
import { shareInterval } from './intervals.ts';
import { allMet } from './playable-rate.ts';
import { rounded } from './tally.ts';

interface DrawnMatch {
  readonly players: readonly (Playability & { readonly seat: number; readonly segments: readonly Segment[] })[];
}

interface JudgedMatch extends DrawnMatch {
  readonly match: number;
  readonly isPlayable: boolean;
}

const MOST_CULPRITS = 4;
const WORST_MATCHES = 5;
/** The chance of blaming any segment that has no part in it. */
const RISK = 0.05;

function shareOf<Item>(items: readonly Item[], counts: (item: Item) => boolean): Share | null {
  if (items.length === 0) return null;
  const count = items.filter(counts).length;
  const [low, high] = shareInterval(count, items.length);
  return { value: rounded(count / items.length), low, high, of: items.length };
}

const isBad = ({ isPlayable }: JudgedMatch): boolean => !isPlayable;

function split(matches: readonly JudgedMatch[], segment: Segment): { having: JudgedMatch[]; lacking: JudgedMatch[] } {
  const has = ({ players }: JudgedMatch): boolean => players.some(({ segments }) => segments.includes(segment));
  return { having: matches.filter(has), lacking: matches.filter((match) => !has(match)) };
}

/** By how many standard errors matches with the segment are unplayable more often than those without. */
function excess(matches: readonly JudgedMatch[], segment: Segment): number {
  const { having, lacking } = split(matches, segment);
  const [own, others, all] = [having, lacking, matches].map((some) => some.filter(isBad).length / some.length);
  return (own - others) / Math.sqrt(all * (1 - all) * (1 / having.length + 1 / lacking.length)) || 0;
}

/** Takes out each culprit's matches before it looks for the next, so that none is blamed for the company it keeps. */
function culpritsOf(matches: readonly JudgedMatch[], segments: readonly Segment[]): PopulationResult['culprits'] {
  const least = jStat.normal.inv(1 - RISK / segments.length, 0, 1);
  const culprits: PopulationResult['culprits'] = [];
  for (let open = matches; culprits.length < MOST_CULPRITS; ) {
    const suspect = greatest(segments, (segment) => excess(open, segment));
    if (!suspect || excess(open, suspect) <= least) break;
    const { having, lacking } = split(open, suspect);
    culprits.push({ by: suspect.by, name: suspect.name, matches: having.filter(isBad).length });
    open = lacking;
  }
  return culprits;
}

function missesOf(bad: readonly JudgedMatch[]): PopulationResult['misses'] {
  const broken = bad.flatMap(({ match, players }) =>
    players.flatMap(({ misses }) => misses.filter(({ isBroken }) => isBroken).map((miss) => ({ ...miss, match }))),
  );
  return rollups(
    broken,
    (all) => ({ metric: all[0].metric, matches: new Set(all.map(({ match }) => match)).size }),
    ({ expect }) => expect,
  )
    .map(([expect, count]) => ({ expect, ...count }))
    .sort((one, other) => other.matches - one.matches);
}

/** Those that break the most conditions, and of equals those that break the usual one by the most. */
function worstOf(bad: readonly JudgedMatch[], usual: string): BadMatch[] {
  const sign = figureNamed(usual)?.better === 'higher' ? -1 : 1;
  const missesIn = ({ players }: JudgedMatch): Miss[] => players.flatMap(({ misses }) => misses);
  const depth = (match: JudgedMatch): number =>
    max(missesIn(match), ({ metric, value }) =>
      metric !== usual ? undefined : value === null ? Infinity : sign * value,
    ) ?? -Infinity;
  return sort(
    bad,
    (match) => -missesIn(match).length,
    (match) => -depth(match),
  )
    .slice(0, WORST_MATCHES)
    .map(({ match, players }) => ({
      match,
      players: players
        .toSorted((one, other) => one.seat - other.seat)
        .map(({ segments, misses }) => ({
          segments: segments.map(({ name }) => name),
          misses: misses.map(({ expect, metric, value }) => ({ expect, metric, value })),
        })),
    }));
}

export function populationResult(all: readonly DrawnMatch[], segments: readonly Segment[]): PopulationResult {
  const matches = all.flatMap(({ players }, match) => {
    const isPlayable = allMet(players);
    return isPlayable === null ? [] : [{ players, match, isPlayable }];
  });
  const bad = matches.filter(isBad);
  const misses = missesOf(bad);
  return {
    judged: matches.length,
    unplayable: bad.length,
    segments: segments.map((segment) => {
      const { having, lacking } = split(matches, segment);
      const own = having.flatMap(({ players }) => players.filter((player) => player.segments.includes(segment)));
      return {
        ...segment,
        playableRate: shareOf(having, ({ isPlayable }) => isPlayable),
        playableRateWithout: shareOf(lacking, ({ isPlayable }) => isPlayable),
        playersServed: shareOf(own, ({ standing }) => standing === 'playable'),
      };
    }),
    misses,
    culprits: culpritsOf(matches, segments),
    worst: worstOf(bad, misses[0]?.metric ?? ''),
  };
}
