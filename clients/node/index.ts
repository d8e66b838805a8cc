// `zerolag-lab/node`: a player in Node, over UDP, WebSocket or WebRTC.
export type { Match, MatchEvent, Spectator } from '../core/match.ts';
export { type ConnectOptions, connect, spectate } from './connect.ts';
export type { Endpoint, RelayLocation, TransportName } from './transport.ts';
