/** The relay, for a studio's own server process, and the client of its gRPC control, for a matchmaker. */
export {
  type AuthorityEvent,
  type ChosenSettings,
  type MatchRules,
  matchRules,
  matchSettings,
  NoRoomError,
  type PeerTraffic,
} from '../engine/internal.ts';
export { type ControlAccess, type MatchWatch, RelayControl } from './control/client.ts';
export type { MatchOutcome } from './matches/hosted-match.ts';
export { RelayUnavailableError } from './matches/match-table.ts';
export type { MatchRequest, MatchTicket, PlayerTicket, SpectatorTicket } from './matches/request.ts';
export type { Address, Certificate, RelayAddresses, RelayLimits, RelayOptions, Simulation } from './options.ts';
export { type Relay, startRelay } from './relay.ts';
export type { RelayStats, StatsQuery } from './vitals.ts';
