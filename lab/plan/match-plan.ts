import type { PlayerPlan } from '../../clients/internal.ts';
import type { MatchSettings } from '../../engine/internal.ts';
import type { LinkPlan } from '../../netem/index.ts';

export type RunnerName = 'sim' | 'browser' | 'docker';
export type TransportName = 'webrtc' | 'websocket' | 'udp';
/** Other than Chromium. A guest is whichever browser opens the lab's address. */
export type OtherBrowser = 'firefox' | 'guest';

/** One match, with nothing left to look up or default. It survives `structuredClone`. */
export type Plan = MatchPlan | ForeignPlan | NativePlan;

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
  readonly spectators?: MatchPlan['players'];
}

/** The players by seat, and then the spectators. A record's `players` are in this order. */
export function everyoneIn({
  players,
  spectators = [],
}: Pick<MatchPlan, 'players' | 'spectators'>): MatchPlan['players'] {
  return [...players, ...spectators];
}

/** `player 1`, or `spectator 0`, by the place in `everyoneIn`. */
export function nameOf({ settings: { players } }: Pick<Plan, 'settings'>, index: number): string {
  return index < players ? `player ${index}` : `spectator ${index - players}`;
}

/** What the relay must be told of those who come late. */
export function latecomersAmong(
  seats: readonly { readonly joinAt?: number }[],
  maxSpectators: number,
): { emptySeats: number[]; maxSpectators: number } {
  return { emptySeats: seats.flatMap(({ joinAt }, seat) => (joinAt === undefined ? [] : seat)), maxSpectators };
}

export function latecomersIn({ players, spectators = [] }: MatchPlan): ReturnType<typeof latecomersAmong> {
  return latecomersAmong(
    players.map(({ client }) => client),
    spectators.length,
  );
}

/** Of a game in a page, on another netcode. */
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

/** Of a game whose clients are commands. */
export interface NativePlan extends Pick<ForeignPlan, 'settings' | 'players'> {
  readonly kind: 'native';
  readonly game: {
    /** Shell commands, and the folder that they run in. */
    readonly server: string;
    readonly client: string;
    readonly folder: string;
    readonly protocol: 'udp' | 'tcp';
    /** The Docker image that they run in, if not the lab's. */
    readonly image?: string | undefined;
  };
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
