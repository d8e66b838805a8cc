/** A player in Node, over UDP, WebSocket or WebRTC. */
export { type JoinedMatch, type JoinOptions, joinMatch } from './join-match.ts';
export type { Endpoint, RelayLocation, TransportName } from './transport.ts';
