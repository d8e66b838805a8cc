import type { Transport, TransportName, TransportOptions } from './transport.ts';
import { openUdp } from './udp.ts';
import { openWebSocket } from './websocket.ts';

export async function openTransport(name: TransportName, options: TransportOptions): Promise<Transport> {
  if (name === 'udp') return openUdp(options);
  if (name === 'websocket') return openWebSocket(options);
  if (name !== 'webrtc') throw new TypeError(`transport must be udp, websocket or webrtc, not ${name}`);
  // The native library starts threads, which the other transports can do without.
  const { openWebRtc } = await import('./webrtc.ts');
  return openWebRtc(options);
}
