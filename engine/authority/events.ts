import type { LeaveReason, LogEntry } from '../protocol/log-entry.ts';

export type Refusal = 'malformed' | 'unknownCommand' | 'futureStep' | 'tooFast' | 'notPlaying' | 'otherGame';

/** What a match's authority tells its host. `at` and `origin` are on the host's clock, in ms. */
export type AuthorityEvent =
  | { kind: 'connected'; at: number; player: number }
  /** `origin` is when step 0 begins. */
  | { kind: 'started'; at: number; origin: number }
  /** Each line of the log, `join` and `leave` included. `askedStep` is the step its author stamped. */
  | { kind: 'logged'; at: number; entry: LogEntry; askedStep: number }
  | { kind: 'refused'; at: number; player: number; reason: Refusal }
  /** `against` is the player who first reported this step, or null for the relay's own simulation. */
  | { kind: 'hashChecked'; at: number; step: number; player: number; against: number | null; equal: boolean }
  /** Once a match. `atFault` is known only beside the relay's own simulation. */
  | { kind: 'desync'; at: number; step: number; atFault: number | null }
  | { kind: 'left'; at: number; player: number; reason: LeaveReason }
  /** No player is left. Traffic is the payload of the whole match, by player. */
  | { kind: 'ended'; at: number; traffic: PeerTraffic[] };

export interface PeerTraffic {
  packetsIn: number;
  bytesIn: number;
  packetsOut: number;
  bytesOut: number;
}
