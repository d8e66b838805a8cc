// `zerolag-lab/client`: what a page needs to play a ZeroLag game. Nothing here throttles, measures or needs Node.
export { type ConnectOptions, connect, spectate } from './browser/connect.ts';
export { httpSignalling, type Signalling, webRtcTransport, webSocketTransport } from './browser/transports.ts';
export { hostSimulator } from './browser/worker.ts';
export type { Match, MatchEvent, Spectator } from './core/match.ts';
export type { Connection, ConnectionListener, Transport } from './core/transport.ts';
