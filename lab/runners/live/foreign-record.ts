// What a match of a game on another netcode leaves behind.

import type { PageLog, ProbeLog, Span } from '../../../clients/internal.ts';
import type { LinkAchieved } from '../../../netem/index.ts';
import type { MatchRecord } from '../runner.ts';

/** In ms: for the game to show what has reached it. */
export const TIME_TO_SHOW = 250;
/** In ms, before the place's patience: for a game's own server to listen, and for all parts to hear of the origin. */
export const SERVER_TIME_TO = { listen: 60_000, start: 100 } as const;

/** The last commands cross the links as they are. To lift them sooner would flatter the latencies. */
export const liftTimeOf = (measured: Span, roundTrip: number): number => measured.to + roundTrip + TIME_TO_SHOW;

export interface Bytes {
  readonly up: number;
  readonly down: number;
}

/** Through one player's gateway: in the measured time, and since the start of the warm-up. */
export interface Traffic {
  readonly measured: Bytes;
  readonly played: Bytes;
}

/** What passed between one player's link and the server. */
export interface GatewayReport extends Traffic {
  /** Since the gateway opened. */
  readonly total: Bytes;
  /** What it sent to the page over UDP, up to a moment after the page's own report. */
  readonly udpBytesDown: number;
  /** Each as HOST:PORT. Tunnels carry WebSockets and TLS. */
  readonly tunnels: readonly string[];
  readonly refused: readonly string[];
}

/** What is known of any player, in a page or native. Times are match times. */
export interface ClientReport extends ProbeLog {
  /** How long it worked in each window of the measured time, in ms. */
  readonly windows: readonly (Span & { readonly busy: number })[];
  readonly roundTrips: readonly { readonly at: number; readonly rtt: number }[];
}

/** A page's own Workers in the measured time, each named by its script. */
export interface WorkersReport {
  readonly names: readonly string[];
  /** Those that the throttle did not get into. */
  readonly unthrottled: readonly string[];
  /** Those that ended before the measured time did. */
  readonly ended: readonly string[];
  /** Whether the kernel told of their threads. */
  readonly isCounted: boolean;
  /** For each window of the page, in ms: on a CPU by the kernel's count, and at work and asleep by the throttle's. */
  readonly windows: readonly Record<'running' | 'worked' | 'slept', number>[];
}

export interface ScriptedPageReport extends ClientReport, PageLog {
  /** Null if the page was not throttled. */
  readonly slowdown: number | null;
  /** Null if it had none. */
  readonly workers: WorkersReport | null;
  /** What its WebRTC connections received, by the browser's own count. */
  readonly webRtcBytes: number;
  /** Each HOST:PORT that it got a WebSocket's message from. */
  readonly sockets: readonly string[];
}

export interface ForeignPlayerRecord {
  readonly page: ScriptedPageReport;
  readonly gateway: GatewayReport;
  readonly link: LinkAchieved;
}

export type ForeignRecord = Pick<MatchRecord, 'warnings'> &
  ({ readonly failure: string } | { readonly players: readonly ForeignPlayerRecord[] });
