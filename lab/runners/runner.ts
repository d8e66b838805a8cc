import type { ClientEvent, PlayerPlan, PlayerRecord } from '../../clients/internal.ts';
import type { AuthorityEvent, MatchSettings } from '../../engine/internal.ts';
import type { LinkAchieved, LinkPlan } from '../../netem/index.ts';

export type RunnerName = 'sim' | 'browser' | 'docker';
export type TransportName = 'webrtc' | 'websocket' | 'udp';

/** One match, with nothing left to look up or default. It survives `structuredClone`. */
export interface MatchPlan {
  /** The absolute path of the game's module. */
  readonly game: string;
  /** `endStep` is the end of the measured time. */
  readonly settings: MatchSettings & { readonly endStep: number };
  readonly transport: TransportName;
  readonly relaySimulates: boolean;
  readonly players: readonly { readonly client: PlayerPlan; readonly link: LinkPlan }[];
  /** Only for a game on another netcode. It has no module, and of `settings` only players, seed and options. */
  readonly foreign?: ForeignGame;
}

/** A game on another netcode. */
export interface ForeignGame {
  /** A shell command, and the folder that it runs in. */
  readonly server: string;
  readonly folder: string;
  /** With `$PORT` and `$PLAYER` still in it. */
  readonly url: string;
  /** Each player's Playwright script, as one CommonJS module. */
  readonly scripts: readonly string[];
}

export type ForeignPlan = MatchPlan & { readonly foreign: ForeignGame };

/** All that happened in a match. What a crashed part could not deliver is missing or null. */
export interface MatchRecord {
  /** Why the match did not run to its end; null if it did. */
  readonly failure: string | null;
  /** Sentences on how the host disturbed the match, such as late timers. Any makes it invalid. */
  readonly disturbances: readonly string[];
  /** With times turned into match time, as in the clients' events. */
  readonly relay: readonly AuthorityEvent[];
  readonly players: readonly {
    readonly events: readonly ClientEvent[];
    readonly record: PlayerRecord | null;
    readonly link: LinkAchieved | null;
    /** The text of a `.cpuprofile` of the Worker, if one was asked for. */
    readonly profile?: string;
  }[];
}

/** A runner supplies time, a link and a CPU. Whoever opens one closes it. */
export interface Runner {
  readonly name: RunnerName;
  /** How many matches it may be given at once. */
  readonly capacity: number;
  /** Ends by a deadline, and reports a crash in the record and not by throwing. */
  play(plan: MatchPlan, signal?: AbortSignal): Promise<MatchRecord>;
  close(): Promise<void>;
}
