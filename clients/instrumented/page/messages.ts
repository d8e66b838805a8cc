import type { ToSimulator } from '../../../engine/internal.ts';
import type { ClientEvent, PlayerRecord, ThrottleTrial } from '../events.ts';
import type { FromLabSimulator } from '../lab-simulator.ts';
import type { PlayerPlan } from '../player-plan.ts';

// What the lab and its page tell each other. All is plain JSON, so that it can cross into a container.

export interface PlayerSetUp {
  readonly plan: PlayerPlan;
  readonly token: string;
  readonly transport: 'webrtc' | 'websocket' | 'auto';
  /** The near end of the player's link. */
  readonly address: { readonly host: string; readonly port: number };
  /** With `auto`, the same for WebSocket. */
  readonly fallback?: PlayerSetUp['address'] | undefined;
}

export type PlayerOrder =
  /** The relay's answer to the latest `offer`; null if it gave none. With a `refusal`, it never will. */
  | { kind: 'answer'; sdp: string | null; refusal?: string | undefined }
  /** The link is impaired: greet the relay and synchronise clocks. */
  | { kind: 'join' }
  /** When match time 0 is, in ms since the epoch. */
  | { kind: 'start'; origin: number };

export type PlayerNotice =
  | { kind: 'offer'; sdp: string }
  | { kind: 'connected' }
  | { kind: 'events'; events: ClientEvent[] }
  /** It has hashed the last step and each command has an outcome; or, with a `reason`, it is out of the match. */
  | { kind: 'finished'; reason?: string | undefined }
  | { kind: 'crashed'; reason: string };

/** How long after their time a thread's wake-ups came in the measured time, in ms. Its own work is not counted. */
export interface Lateness {
  readonly count: number;
  readonly p95: number;
  readonly max: number;
}

/** What a page hands over at the end. */
export interface PageReport {
  /** Those that no notice has carried. */
  readonly events: ClientEvent[];
  readonly record: PlayerRecord;
  /** The simulator's is null if its Worker no longer answers. */
  readonly lateness: { readonly timers: Lateness; readonly frames: Lateness; readonly simulator: Lateness | null };
}

/** What the page offers the lab, as `globalThis.lab`. */
export interface LabPage {
  /** Starts the Worker, and resolves once it runs. The connection is opened next. */
  open(setUp: PlayerSetUp): Promise<void>;
  /** Waits for the next `PlayerNotice`. Results are JSON text, which leaves a page far faster than objects. */
  next(): Promise<string>;
  tell(order: PlayerOrder): void;
  /** Stops the client, and gives its `PageReport`, with each `Uint8Array` as `{ bytes: number[] }`. */
  finish(): Promise<string>;
}

/** What a page that waits at a booth offers the lab, over a WebSocket. It plays one match after another. */
export interface VisitorPage extends Omit<LabPage, 'tell'> {
  /** Scores its CPU for that many ms. `timerGrain` is the step of its clock, in ms. */
  describe(scoringTime: number): Promise<{ score: number; userAgent: string; timerGrain: number }>;
  /** In ms since the epoch, by the clock of the match that is open. */
  now(): Promise<number>;
  tell(order: PlayerOrder): Promise<void>;
  /** Ends all that the match has started. */
  clear(): Promise<void>;
}

/** In a page that the lab serves. */
export const labSocketUrl = (): string => new URL('lab', location.href).href.replace(/^http/, 'ws');

/** The code with which the lab closes that WebSocket for good. */
export const DISMISSED = 4000;

export type ToWorker =
  /** `posted` counts the messages to the Worker, so that a busy one knows when to look. It needs shared memory. */
  | { kind: 'plan'; plan: PlayerPlan; posted: Int32Array | undefined }
  // Times are in ms since the epoch.
  | { kind: 'start'; origin: number }
  | { kind: 'inputs'; inputs: ToSimulator[]; sentAt: number }
  | { kind: 'finish' };

export type FromWorker =
  | FromLabSimulator[]
  | { kind: 'running' }
  /** `ClientEvent`s as JSON, which costs less than cloning them. */
  | { kind: 'events'; text: string; hostScore: number | undefined }
  | { kind: 'finished'; lateness: Lateness; trial: ThrottleTrial | undefined }
  | { kind: 'crashed'; reason: string };
