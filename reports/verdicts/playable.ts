import type { Condition, Metrics } from '../results/index.ts';
import { holds, readingOf } from './condition.ts';

/** What each player needs where an experiment has no `playable`. The most telling come first. */
export const DEFAULT_PLAYABLE: readonly Condition[] = [
  { expect: 'cancelRate < 1%', metric: 'cancelRate', operator: '<', limit: 0.01 },
  { expect: 'deferRate < 5%', metric: 'deferRate', operator: '<', limit: 0.05 },
  { expect: 'lostRate < 1%', metric: 'lostRate', operator: '<', limit: 0.01 },
  { expect: 'chokedShare < 5%', metric: 'chokedShare', operator: '<', limit: 0.05 },
  { expect: 'inputLatency.p95 < 150ms', metric: 'inputLatency.p95', operator: '<', limit: 150 },
  { expect: 'deliveryLatency.p95 < 250ms', metric: 'deliveryLatency.p95', operator: '<', limit: 250 },
  { expect: 'unshownRate < 1%', metric: 'unshownRate', operator: '<', limit: 0.01 },
];

/** No list of conditions makes a match playable in which these do not hold. */
const ESSENTIALS: readonly Condition[] = [
  { expect: 'lostRate < 100%', metric: 'lostRate', operator: '<', limit: 1 },
  { expect: 'unshownRate < 100%', metric: 'unshownRate', operator: '<', limit: 1 },
  { expect: 'frameTime.count > 0', metric: 'frameTime.count', operator: '>', limit: 0 },
];

/** A condition or a threshold that was not met. */
export interface Miss {
  readonly expect: string;
  readonly metric: string;
  /** Null where there is no figure: no command showed, or it was not measured. */
  readonly value: number | null;
  /** False where the figure was not measured, so that nobody can tell. */
  readonly isBroken: boolean;
  /** Null for a threshold. */
  readonly player: number | null;
}

export interface Playability {
  /** `unjudged`: nothing is broken, but a figure that a condition needs was not measured. */
  readonly standing: 'playable' | 'unplayable' | 'unjudged';
  /** The broken conditions in their list's order, or else those that could not be judged. */
  readonly misses: readonly Miss[];
}

export function playabilityOf(misses: readonly Miss[]): Playability {
  const broken = misses.filter(({ isBroken }) => isBroken);
  if (broken.length > 0) return { standing: 'unplayable', misses: broken };
  return { standing: misses.length > 0 ? 'unjudged' : 'playable', misses };
}

function missesOf(conditions: readonly Condition[], players: readonly Metrics[], player: number): Miss[] {
  return conditions.flatMap((condition) => {
    const reading = readingOf(condition.metric, players, player);
    const value = typeof reading === 'number' ? reading : null;
    if (value === null ? reading === 'noOccasion' : holds(condition, value)) return [];
    return [{ expect: condition.expect, metric: condition.metric, value, isBroken: reading !== 'unmeasured', player }];
  });
}

/** A default is excused where a game cannot have its figure, as with frames off. Without commands they say nothing. */
function missedDefaults(players: readonly Metrics[], player: number): Miss[] {
  const misses = missesOf(DEFAULT_PLAYABLE, players, player);
  const broken = misses.filter(({ isBroken }) => isBroken);
  const saysNothing =
    misses.length - broken.length === DEFAULT_PLAYABLE.length || players.every((each) => !each['commands.issued']);
  const unknown = { expect: 'commands that run and show', metric: 'commands.issued', value: null, isBroken: false };
  return saysNothing ? [...broken, { ...unknown, player }] : broken;
}

/**
 * Whether one player meets `playable`, which is null for the defaults. `players` holds the figures of everyone, either
 * in one match or over a cell's matches.
 */
export function judgePlayer(
  players: readonly Metrics[],
  player: number,
  playable: readonly Condition[] | null,
): Playability {
  const listed = playable ? missesOf(playable, players, player) : missedDefaults(players, player);
  const essential = missesOf(ESSENTIALS, players, player).filter(
    ({ isBroken, metric }) => isBroken && listed.every((miss) => miss.metric !== metric),
  );
  return playabilityOf([...listed, ...essential]);
}

/** A match, or a cell, is playable if each of its players is. */
export function judgePlayers(players: readonly Metrics[], playable: readonly Condition[] | null): Playability {
  if (players.length === 0) return { standing: 'unjudged', misses: [] };
  return playabilityOf(players.flatMap((_, player) => judgePlayer(players, player, playable).misses));
}
