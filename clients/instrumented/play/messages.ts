import type { MatchSettings } from '../../../engine/internal.ts';
import type { PlayerNotice, PlayerOrder, PlayerSetUp } from '../page/messages.ts';
import type { PlayerPlan } from '../player-plan.ts';

// What `zerolag play` and a person's page tell each other, as JSON on a WebSocket of their own.

/** One line of the panel. */
export interface Reading {
  /** As in results and thresholds. */
  readonly name: string;
  readonly label: string;
  readonly definition: string;
  readonly value: number | null;
  readonly text: string;
}

/** What the page says of the match. */
export interface Briefing {
  readonly game: string;
  readonly conditions: readonly (readonly [name: string, text: string])[];
  readonly warnings: readonly string[];
  /** The other players who are people, and need a tab each. */
  readonly others: readonly number[];
}

export type FromPlayPage =
  /** `score` is the speed of this browser, which a device is slowed from. Null where it cannot be slowed. */
  | { kind: 'seat'; player: number; score: number | null }
  | { kind: 'watch' }
  /** In ms since the epoch, by the page's clock. */
  | { kind: 'time'; now: number }
  | PlayerNotice;

export type ToPlayPage =
  | { kind: 'alone'; briefing: Briefing; settings: MatchSettings; plan: PlayerPlan }
  | { kind: 'seated'; briefing: Briefing; setUp: PlayerSetUp }
  | { kind: 'readings'; readings: readonly Reading[]; seconds: number }
  | { kind: 'time' }
  | { kind: 'warning'; text: string }
  /** The other people whose pages have closed. */
  | { kind: 'away'; players: readonly number[] }
  /** `seat` is the one to take next, if not this page's own. */
  | { kind: 'over'; reason: string; seat?: number }
  | PlayerOrder;
