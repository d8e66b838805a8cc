import { RefusedError } from '../core/transport.ts';

export type TransportName = 'webrtc' | 'websocket' | 'udp';

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** Where a relay is. A relay's own `addresses` fit. */
export interface RelayLocation {
  /** Needed for WebSocket, and for WebRTC's offer. */
  readonly websocket?: Endpoint;
  /** Replaces the address in the relay's WebRTC answer, to go through a proxy. It must be an IP address. */
  readonly webrtc?: Endpoint;
  readonly udp?: Endpoint;
  /** True trusts the system's authorities; `ca` is the PEM text of another. */
  readonly tls?: boolean | { readonly ca: string };
}

export interface TransportOptions {
  readonly relay: RelayLocation;
  readonly token: string;
  /** Gives up opening. It has no effect once the transport is open. */
  readonly signal: AbortSignal;
  onPacket(bytes: Uint8Array): void;
  /** At most once, and not after `close`. */
  onClose(): void;
}

export function endpointOf(relay: RelayLocation, name: 'websocket' | 'udp'): Endpoint {
  const endpoint = relay[name];
  if (!endpoint) throw new RefusedError(`this transport needs the relay's ${name} address`);
  return endpoint;
}

export function urlOf(relay: RelayLocation, scheme: 'ws' | 'http', path: string): string {
  const { host, port } = endpointOf(relay, 'websocket');
  return `${scheme}${relay.tls ? 's' : ''}://${host.includes(':') ? `[${host}]` : host}:${port}${path}`;
}

export function authorityOf({ tls }: RelayLocation): string | undefined {
  return typeof tls === 'object' ? tls.ca : undefined;
}
