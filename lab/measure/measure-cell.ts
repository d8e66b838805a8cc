import { group, maxIndex } from 'd3-array';
import {
  type Cell,
  type CellDetail,
  type Histograms,
  type MatchResult,
  type Status,
  seatOf,
} from '../../reports/index.ts';
import type { DrawnPlayers } from '../plan/population/drawn-players.ts';
import { guestResult } from './guests.ts';
import { intervalsOf } from './intervals.ts';
import type { MatchMeasurement } from './measure-match.ts';
import type { PlayerMeasurement } from './measure-player.ts';
import { judgeSeats, withPlayableRate } from './playable-rate.ts';
import { linkResult, pooledLossMisses } from './pooled-link.ts';
import { populationResult } from './population.ts';
import { metricsOf, pool, rounded, type Tally } from './tally.ts';
import { queueWarnings } from './transport-queue.ts';

/** What the experiment knows of a cell before it is played. */
export type AskedCell = Pick<Cell, 'id' | 'params' | 'runner' | 'conditions' | 'settings' | 'playable'> & {
  readonly warnings?: readonly string[];
  readonly drawn?: DrawnPlayers | null;
};

const WORST_FIRST: readonly Status[] = ['desync', 'failed', 'invalid'];
const MOST_SENTENCES = 12;
const MOST_NAMED_MATCHES = 12;

function matchesText(indexes: readonly number[]): string {
  const more = indexes.length - MOST_NAMED_MATCHES;
  return `match ${indexes.slice(0, MOST_NAMED_MATCHES).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** Says each sentence once, with the repeats that it holds for unless that is all of them. */
function sentencesOf(matches: readonly MatchMeasurement[], kind: 'reasons' | 'warnings'): string[] {
  const found = matches.flatMap((match, index) => match[kind].map((sentence) => ({ sentence, match, index })));
  // So that the cut below never hides the reason for the cell's status.
  found.sort((a, b) => WORST_FIRST.indexOf(a.match.status) - WORST_FIRST.indexOf(b.match.status));
  const sentences = Array.from(
    group(found, ({ sentence }) => sentence),
    ([sentence, where]) =>
      where.length === matches.length ? sentence : `${matchesText(where.map(({ index }) => index))}: ${sentence}`,
  );
  const more = sentences.length - MOST_SENTENCES;
  return more > 0 ? [...sentences.slice(0, MOST_SENTENCES), `and ${more} more`] : sentences;
}

function storedHistograms({ histograms }: Tally): Histograms {
  return Object.fromEntries(
    Object.entries(histograms).flatMap(([name, own]) =>
      own ? [[name, { ...own, sum: rounded(own.sum), max: rounded(own.max) }]] : [],
    ),
  );
}

function detailOf(
  { id, population }: Cell,
  matches: readonly MatchMeasurement[],
  whole: Tally,
  players: Tally[],
): CellDetail {
  const match = population?.worst[0]?.match ?? maxIndex(matches, ({ worst }) => worst?.severity ?? 0);
  const { worst, spectators } = matches[match];
  return {
    format: 1,
    id,
    histograms: storedHistograms(whole),
    timelineMatch: match,
    players: players.map((tally, player) => ({
      histograms: storedHistograms(tally),
      timeline: matches[match].players[player].timeline,
      standstills: matches[match].players[player].standstills,
    })),
    ...(spectators && { spectators: spectators.map(({ timeline }) => ({ timeline })) }),
    worst: worst && { match, ...worst },
  };
}

/** All of a spectator's figures that count for the cell. The others would blur what the players had. */
function joinTimeOf({ tally: { histograms } }: PlayerMeasurement): Tally {
  return { scalars: {}, histograms: histograms.joinTime ? { joinTime: histograms.joinTime } : {} };
}

function winsOf({ players }: MatchMeasurement): Pick<MatchResult, 'wins'> {
  const wins = players.flatMap(({ tally }) => tally.scalars.winRate?.[0] ?? []);
  return wins.length > 0 ? { wins } : {};
}

/** Pools a cell's matches, one or more in the order of their repeats. Samples are pooled before percentiles are taken. */
export function measureCell(asked: AskedCell, bySeat: readonly MatchMeasurement[]): { cell: Cell; detail: CellDetail } {
  // From here on, a player is an entry of the experiment's `players`.
  const matches = bySeat.map((match, repeat) => {
    const standings = judgeSeats(match, asked.playable);
    const drawn = asked.drawn?.draw(repeat);
    const players = match.players.map((_, entry) => {
      const seat = seatOf(entry, repeat, asked.conditions);
      const tally = withPlayableRate(match.players[seat].tally, [standings[seat]]);
      return { ...match.players[seat], ...standings[seat], tally, seat, segments: drawn?.[entry].segments ?? [] };
    });
    return { ...match, players };
  });
  const byPlayer = matches[0].players.map((_, player) => matches.map(({ players }) => players[player]));
  const players = byPlayer.map((repeats) => pool(repeats.map(({ tally }) => tally)));
  const links = byPlayer.map((repeats) => repeats.flatMap(({ link }) => link ?? []));
  const byMatch = matches.map(({ players: seated, spectators = [] }) =>
    withPlayableRate(pool([...seated.map(({ tally }) => tally), ...spectators.map(joinTimeOf)]), seated),
  );
  const spectators = asked.conditions.spectators?.map((_, index) => {
    const repeats = matches.flatMap((match) => match.spectators?.[index] ?? []);
    const link = linkResult(repeats.flatMap((repeat) => repeat.link ?? []));
    return { metrics: metricsOf(pool(repeats.map(({ tally }) => tally))), intervals: {}, link };
  });
  const whole = pool(byMatch);
  const worstStatus = WORST_FIRST.find((status) => matches.some((match) => match.status === status));
  const reasons = worstStatus ? sentencesOf(matches, 'reasons') : links.flatMap(pooledLossMisses);
  const desynced = matches.findIndex(({ desync }) => desync !== null);
  const desync = matches[desynced]?.desync;
  const seconds = asked.conditions.duration / 1000;
  const results = players.map((tally, player) => ({
    metrics: metricsOf(tally),
    intervals: intervalsOf(
      byPlayer[player].map((repeat) => repeat.tally),
      seconds,
    ),
    link: linkResult(links[player]),
    ...guestResult(byPlayer[player]),
  }));
  const cell: Cell = {
    id: asked.id,
    params: asked.params,
    runner: asked.runner,
    status: worstStatus ?? (reasons.length > 0 ? 'invalid' : 'ok'),
    reasons,
    warnings: [
      ...(asked.warnings ?? []),
      ...sentencesOf(matches, 'warnings'),
      ...queueWarnings(results, asked.settings),
    ],
    modelled: [...new Set(matches.flatMap(({ modelled }) => modelled))],
    conditions: asked.conditions,
    settings: asked.settings,
    playable: asked.playable,
    finalHashes: matches.map(({ finalHash }) => finalHash),
    desync: desync ? { match: desynced, ...desync } : null,
    metrics: metricsOf(whole),
    intervals: intervalsOf(byMatch, seconds),
    players: results,
    ...(spectators && { spectators }),
    matches: matches.map((match, index) => ({
      seed: match.seed,
      status: match.status,
      metrics: metricsOf(byMatch[index]),
      ...winsOf(match),
      ...(asked.drawn && { drawn: match.players.map(({ segments }) => segments.map(({ name }) => name)) }),
    })),
    ...(asked.drawn && { population: populationResult(matches, asked.drawn.population.segments) }),
  };
  return { cell, detail: detailOf(cell, matches, whole, players) };
}
