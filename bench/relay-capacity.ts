// The relay's matches per core on each transport, from its CPU time under duels of Node clients.
import { costOf } from './relay/cost-of-matches.ts';

/** As many as the clients, which take one core, can play on time. */
const MATCHES = { webrtc: 40, websocket: 100, udp: 200 };

for (const [transport, matches] of Object.entries(MATCHES)) await costOf(transport, 'never', matches);
await costOf('webrtc', 'always', MATCHES.webrtc);
