import type { PlayerPlan } from '../../clients/internal.ts';
import type { MatchSettings } from '../../engine/internal.ts';
import type { LinkPlan } from '../../netem/index.ts';

export type RunnerName = 'sim' | 'browser' | 'docker';
export type TransportName = 'webrtc' | 'websocket' | 'udp';
/** Other than Chromium. A guest is whichever browser opens the lab's address. */
export type OtherBrowser = 'firefox' | 'guest';

/** One match, with nothing left to look up or default. It survives `structuredClone`. */
export type Plan = MatchPlan | ForeignPlan;

/** Of a game on ZeroLag. */
export interface MatchPlan {
  readonly kind: 'zerolag';
  /** The absolute path of the game's module. */
  readonly game: string;
  /** `endStep` is the end of the measured time. */
  readonly settings: MatchSettings & { readonly endStep: number };
  /** `auto` is WebRTC, and WebSocket where that does not open. */
  readonly transport: TransportName | 'auto';
  readonly relaySimulates: boolean;
  readonly players: readonly {
    readonly client: PlayerPlan;
    readonly link: LinkPlan;
    readonly browser?: OtherBrowser;
    /** Which of the run's guests it is, counted from 0. */
    readonly guest?: number;
  }[];
}

/** Of a game on another netcode. */
export interface ForeignPlan {
  readonly kind: 'foreign';
  readonly game: ForeignGame;
  /** What its server and its scripts are told. */
  readonly settings: {
    /** How many there are. */
    readonly players: number;
    readonly seed: number;
    /** The experiment's `gameOptions`. */
    readonly options: Readonly<Record<string, number | boolean | string>>;
  };
  readonly players: MatchPlan['players'];
}

export interface ForeignGame {
  /** A shell command, and the folder that it runs in. */
  readonly server: string;
  readonly folder: string;
  /** With `$PORT` and `$PLAYER` still in it. */
  readonly url: string;
  /** Each player's Playwright script, as one CommonJS module. */
  readonly scripts: readonly string[];
}
