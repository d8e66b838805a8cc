// `zerolag-lab/client`: what a page needs to play a ZeroLag game. Nothing here throttles, measures or needs Node.
export { type ConnectOptions, connect } from './browser/connect.ts';
export type { Connection, ConnectionListener, Transport } from './browser/connection.ts';
export { hostSimulator } from './browser/host-simulator.ts';
export { httpSignalling, type Signalling, webRtcTransport, webSocketTransport } from './browser/transports.ts';
export type { Match, MatchEvent } from './core/match.ts';
