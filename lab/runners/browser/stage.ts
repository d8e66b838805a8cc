import type { PageReport, PlayerNotice, PlayerOrder, PlayerSetUp } from '../../../clients/internal.ts';
import type { AuthorityEvent, MatchRules, MatchSettings } from '../../../engine/internal.ts';
import type { LinkAchieved, LinkKind, LinkPlan } from '../../../netem/index.ts';
import type { Scripts } from './page-server.ts';
import type { ThreadTime } from './worker-threads.ts';

// The three parts that a match in real time is played on. Only plain data crosses these interfaces, so that a part
// can live in a container. Points in time are in ms since the epoch. A method rejects if its part has died.

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface MatchRequest {
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  /** The game's name, if the relay is to simulate it. */
  readonly simulates: string | null;
}

export interface HostedMatch {
  readonly tokens: readonly string[];
  /** Where the far end of a link goes. */
  readonly addresses: { readonly webrtc: Address; readonly websocket: Address };
  /** The relay's answer to a WebRTC offer. */
  answer(token: string, offer: string): Promise<string>;
  /** Settles after the last event. It rejects if the relay died, or ended the match for any reason but its end. */
  readonly over: Promise<void>;
  close(): Promise<void>;
}

export interface RelayPart {
  host(request: MatchRequest, onEvent: (event: AuthorityEvent) => void): Promise<HostedMatch>;
}

export interface LinkRequest {
  readonly player: number;
  readonly plan: LinkPlan;
  readonly kind: LinkKind;
  readonly to: Address;
}

/** It is perfect until `impair`, and again after `lift`. */
export interface OpenLink {
  /** Where the player connects. */
  readonly address: Address;
  impair(): Promise<void>;
  start(origin: number): Promise<void>;
  lift(): Promise<void>;
  achieved(): Promise<LinkAchieved>;
  close(): Promise<void>;
}

export interface LinksPart {
  open(request: LinkRequest): Promise<OpenLink>;
}

export interface PlayerRequest extends PlayerSetUp {
  /** The bundles, with the game in them. */
  readonly scripts: Scripts;
  /** Whether to profile the Worker through the measured time. */
  readonly profile: boolean;
}

export interface PlayerReport extends PageReport {
  /** What the kernel counted for the Worker's thread in the measured time, in ms. Null where it does not tell. */
  readonly simulatorThread: ThreadTime | null;
  /** The text of a `.cpuprofile`, if one was asked for. */
  readonly profile: string | null;
}

export interface OpenPlayer {
  /** Waits for the player's next notice. */
  next(): Promise<PlayerNotice>;
  tell(order: PlayerOrder): Promise<void>;
  finish(): Promise<PlayerReport>;
  close(): Promise<void>;
}

export interface PlayersPart {
  open(request: PlayerRequest): Promise<OpenPlayer>;
  /** The speed of the CPU that players get, on the scale of device profiles. */
  score(): Promise<number>;
}

export interface Stage {
  readonly relay: RelayPart;
  readonly links: LinksPart;
  readonly players: PlayersPart;
  /** How many times longer than on a desktop the conductor waits for each part. 1 by default. */
  readonly patience?: number;
  close(): Promise<void>;
}
