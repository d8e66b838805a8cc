import type { EncodedCommand, Verdict } from '../protocol/log-entry.ts';
import type { MatchSettings } from '../settings.ts';

export type SessionEvent =
  /** A spectator has no `player`. */
  | { kind: 'welcomed'; player: number | undefined; settings: MatchSettings }
  /** The start is known, though it may still be ahead, and a player who came late has joined. */
  | { kind: 'started' }
  /** The client goes on from a sealed state: to catch up, or to be set right after a desync. */
  | { kind: 'restored'; step: number; isRecovery: boolean }
  | { kind: 'probe'; rtt: number }
  /** On one of the player's own commands. `step` is where it runs, if it does. */
  | { kind: 'verdict'; command: EncodedCommand; verdict: Verdict; step: number }
  /** One of the player's own state updates will never run. */
  | { kind: 'dropped'; command: EncodedCommand }
  /** Another player's command that will run. */
  | { kind: 'received'; command: EncodedCommand }
  | { kind: 'desync'; step: number }
  /** `rejection` is the relay's reason; null if the player left in good order. */
  | { kind: 'closed'; rejection: string | null };
