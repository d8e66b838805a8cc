import { greatest } from 'd3-array';
import { eventsOf, type MatchEvent } from '../results/events.ts';
import type { Cell, Metrics } from '../results/index.ts';
import { isOnZeroLag } from '../results/netcode.ts';

/** What one player of a cell was up against. Times are in ms; what the run does not know is 0. */
export interface Circumstances {
  readonly player: number;
  figure(name: string): number;
  /** Null for a game on another netcode, whose settings the lab does not know. */
  readonly engine: {
    readonly step: number;
    readonly timeout: number;
    /** In steps. */
    readonly inputDelay: number;
    readonly isDelayAutomatic: boolean;
    readonly commandRate: number;
  } | null;
  readonly transport: string;
  readonly commandsPerSecond: number;
  /** The link's median delays. */
  readonly up: number;
  readonly down: number;
  /** The other player whose commands take longest to the relay; null for a player alone. */
  readonly farthest: Pick<Circumstances, 'player' | 'figure' | 'up'> | null;
  /** The events that befell this player, and those of the others alone. */
  readonly ownEvents: readonly MatchEvent[];
  readonly othersEvents: readonly MatchEvent[];
}

function engineOf(settings: Cell['settings'], metrics: Metrics): Circumstances['engine'] {
  if (!isOnZeroLag(settings)) return null;
  const { stepRate, timeout, inputDelay, commandRate } = settings.engine;
  return {
    step: 1000 / Number(stepRate),
    timeout: Number(timeout),
    inputDelay: metrics['inputDelay.p50'] ?? (typeof inputDelay === 'number' ? inputDelay : 0),
    isDelayAutomatic: inputDelay === 'auto',
    commandRate: Number(commandRate),
  };
}

function figuresIn(metrics: Metrics): Circumstances['figure'] {
  return (name) => metrics[name] ?? 0;
}

export function circumstancesOf(cell: Cell, player: number): Circumstances {
  const { metrics, link } = cell.players[player];
  const { duration } = cell.conditions;
  const seconds = (cell.matches.length * duration * (metrics.playedShare ?? 1)) / 1000;
  const others = cell.players.flatMap((other, at) =>
    at === player ? [] : { player: at, figure: figuresIn(other.metrics), up: other.link?.up.delayP50 ?? 0 },
  );
  const events = eventsOf(cell.conditions);
  const isOwn = (event: MatchEvent): boolean => (event.player ?? player) === player;
  return {
    player,
    figure: figuresIn(metrics),
    engine: engineOf(cell.settings, metrics),
    transport: cell.settings.transport,
    commandsPerSecond: (metrics['commands.issued'] ?? 0) / seconds,
    up: link?.up.delayP50 ?? 0,
    down: link?.down.delayP50 ?? 0,
    farthest: greatest(others, ({ up }) => up) ?? null,
    ownEvents: events.filter(isOwn),
    othersEvents: events.filter((event) => !isOwn(event)),
  };
}
