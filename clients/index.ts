// `zerolag-lab/client`: what a page needs to play a ZeroLag game. Nothing here throttles, measures or needs Node.
export type { MatchEvent } from '../engine/internal.ts';
export { type ConnectOptions, connect, type Match } from './browser/connect.ts';
export type { Connection, ConnectionListener, Transport } from './browser/connection.ts';
export { hostSimulator } from './browser/host-simulator.ts';
export { httpSignalling, type Signalling, webRtcTransport, webSocketTransport } from './browser/transports.ts';
