import type { Logger } from 'pino';
import type { AnyGame } from '../engine/internal.ts';

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface RelayAddresses {
  /** TCP: WebSocket at `/play`, and WebRTC's offer and answer at `/webrtc`. */
  readonly websocket: Address;
  /** UDP: all data channels. */
  readonly webrtc: Address;
  readonly udp: Address;
  /** TCP: gRPC. */
  readonly control: Address;
  /** TCP: Prometheus, at `/metrics`. */
  readonly metrics: Address;
}

/** Times are in ms. */
export interface RelayLimits {
  readonly matches: number;
  /** Connections that have not shown a token yet. One more closes the oldest. */
  readonly halfOpen: number;
  /** How long a connection may take to say hello. WebRTC, whose set-up is slow under loss, gets three times this. */
  readonly helloTime: number;
  /** Bytes waiting for one player, beyond which its connection is dropped. */
  readonly bufferedBytes: number;
  /** How long a match may wait for its start. */
  readonly idleTime: number;
  /** A match ends when it holds this much of its log, as it can if no client gives it a state to go on from. */
  readonly logEntries: number;
}

export const DEFAULT_LIMITS: RelayLimits = {
  matches: 2000,
  halfOpen: 1024,
  helloTime: 10_000,
  bufferedBytes: 256 * 1024,
  idleTime: 300_000,
  logEntries: 2_000_000,
};

/** A share is a fraction from 0 to 1. Under a share, matches flagged important are simulated too. */
export type Simulation = 'never' | 'always' | number;

/** PEM text. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

export interface RelayOptions {
  /** Where players connect. Default: 127.0.0.1. */
  readonly host?: string;
  /** The IP addresses that WebRTC answers name, the preferred first, if players reach `host` through NAT. */
  readonly publicIp?: string | readonly string[];
  /** Where control and metrics listen. Default: 127.0.0.1. Anywhere else needs `controlToken`. */
  readonly controlHost?: string;
  readonly controlToken?: string;
  /** A port that is left out is any free one. */
  readonly ports?: Partial<Record<keyof RelayAddresses, number>>;
  /** Turns TLS on for every TCP port. */
  readonly tls?: Certificate;
  /** The games that it can simulate, and create matches of by name. */
  readonly games?: readonly AnyGame[];
  /** For matches that do not choose. Default: never. */
  readonly simulate?: Simulation;
  readonly limits?: Partial<RelayLimits>;
  /** Default: nothing is logged. */
  readonly logger?: Logger;
}

export const LOOPBACK = '127.0.0.1';

/** `host:port`, as URLs and gRPC write it. */
export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

export function limitsOf(chosen: Partial<RelayLimits> = {}): RelayLimits {
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(DEFAULT_LIMITS, name)) throw new RangeError(`${name} is not a limit of the relay`);
    if (!(value >= 1)) throw new RangeError(`the limit ${name} must be 1 or more, not ${value}`);
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}

export function checkSimulation(simulate: Simulation): void {
  if (simulate === 'never' || simulate === 'always' || (simulate >= 0 && simulate <= 1)) return;
  throw new RangeError(`simulate must be never, always or a share from 0 to 1, not ${simulate}`);
}
