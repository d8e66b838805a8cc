import type { Page } from 'playwright-core';
import type { PageLog, PlayerPlan, Span } from '../../../clients/internal.ts';
import type { LinkAchieved } from '../../../netem/index.ts';
import type { ForeignGame } from '../../plan/match-plan.ts';
import type { Address, LinksPart } from '../browser/stage.ts';

// The parts that a game on another netcode is played on. Each runs in a process or a container of its own, so only
// plain data crosses these interfaces. An origin is in ms since the epoch.

/** What the server and the scripts are told of a match. */
interface MatchFacts {
  /** How many there are. */
  readonly players: number;
  readonly seed: number;
  /** The experiment's `gameOptions`. */
  readonly options: Readonly<Record<string, number | boolean | string>>;
}

/** What a script's `join` and `play` are given. */
export interface ScriptedPlayer extends MatchFacts {
  /** It has loaded the game's URL. */
  readonly page: Page;
  /** Counted from 0. */
  readonly player: number;
  /** Aborts when the measured time is over. `play` must then return. */
  readonly signal: AbortSignal;
}

export interface ServerRequest extends Omit<ForeignGame, 'scripts'> {
  readonly match: MatchFacts;
  readonly measured: Span;
}

export interface Bytes {
  readonly up: number;
  readonly down: number;
}

/** What passed between one player's link and the server. */
export interface GatewayReport {
  /** In the measured time; since the start of the warm-up; since the gateway opened. */
  readonly measured: Bytes;
  readonly played: Bytes;
  readonly total: Bytes;
  /** Each as HOST:PORT. Tunnels carry WebSockets and TLS. */
  readonly tunnels: readonly string[];
  readonly refused: readonly string[];
}

export interface RunningServer {
  /** Waits until it listens. Gives the URL with the server's port in it, and the far end of each player's link. */
  ready(): Promise<{ readonly url: string; readonly gateways: readonly Address[] }>;
  start(origin: number): Promise<void>;
  finish(): Promise<GatewayReport[]>;
  /** Rejects if the server ends. */
  failure(): Promise<never>;
  close(): Promise<void>;
}

export interface SeatRequest {
  readonly plan: PlayerPlan;
  readonly match: MatchFacts;
  readonly url: string;
  /** The player's own end of its link. */
  readonly link: Address;
  /** As one CommonJS module. */
  readonly script: string;
}

/** Times are match times. */
export interface PageReport extends PageLog {
  /** How long the page's thread worked in each window of the measured time, in ms. */
  readonly windows: readonly (Span & { readonly busy: number })[];
  readonly roundTrips: readonly { readonly at: number; readonly rtt: number }[];
  /** Null if the page was not throttled. */
  readonly slowdown: number | null;
  readonly workers: number;
  /** The transports that it used and that no link carries. */
  readonly unshaped: readonly string[];
  /** Each HOST:PORT that it got a WebSocket's message from. */
  readonly sockets: readonly string[];
}

export interface SeatedPlayers {
  /** Waits until the pages have loaded the game. */
  ready(): Promise<void>;
  join(): Promise<void>;
  start(origin: number): Promise<void>;
  /** Waits for the scripts to return. */
  stop(): Promise<void>;
  finish(): Promise<PageReport[]>;
  /** Rejects if a page or a script throws, or a page dies. */
  failure(): Promise<never>;
  close(): Promise<void>;
}

export interface ForeignStage {
  readonly links: LinksPart;
  /** The speed of the CPU that players get, on the scale of device profiles. */
  readonly score: number;
  /** How many times longer than on a desktop the conductor waits for each part. */
  readonly patience: number;
  serve(request: ServerRequest): Promise<RunningServer>;
  seat(requests: readonly SeatRequest[]): Promise<SeatedPlayers>;
  close(): Promise<void>;
}

export interface ForeignPlayerRecord {
  readonly page: PageReport;
  readonly gateway: GatewayReport;
  readonly link: LinkAchieved;
}

export type ForeignRecord = { readonly failure: string } | { readonly players: readonly ForeignPlayerRecord[] };
