import type { ClientEvent, PlayerRecord } from '../../clients/internal.ts';
import type { AuthorityEvent } from '../../engine/internal.ts';
import type { LinkAchieved } from '../../netem/index.ts';
import type { MatchPlan, Plan, RunnerName } from '../plan/match-plan.ts';

export interface GuestOptions {
  /** Where the lab listens for guests. By default only this machine can be one. */
  readonly host?: string | undefined;
  /** Called for each guest, before the lab waits for them, with the addresses of which its device must open one. */
  onInvitation?(urls: readonly string[], guest: number): void;
}

/** A real device that took a seat. Times are in ms. */
export interface GuestRecord {
  readonly userAgent: string;
  readonly score: number;
  /** Of its own network to the lab, which its link comes on top of. */
  readonly roundTrip: number;
  /** The most by which its times can differ from the host's. */
  readonly clockError: number;
  /** The step of its clock. */
  readonly timerGrain: number;
}

/** All that happened in a match. What a crashed part could not deliver is missing or null. */
export interface MatchRecord {
  /** Why the match did not run to its end; null if it did. */
  readonly failure: string | null;
  /** Sentences on how the host disturbed the match, such as late timers. Any makes it invalid. */
  readonly disturbances: readonly string[];
  /** Sentences on what could not be cleaned up after it. */
  readonly warnings?: readonly string[];
  /** With times turned into match time, as in the clients' events. */
  readonly relay: readonly AuthorityEvent[];
  /** The spectators come after the players. */
  readonly players: readonly {
    readonly events: readonly ClientEvent[];
    readonly record: PlayerRecord | null;
    readonly link: LinkAchieved | null;
    /** The text of a `.cpuprofile` of the Worker, if one was asked for. */
    readonly profile?: string;
    readonly guest?: GuestRecord;
  }[];
}

/** A runner supplies time, a link and a CPU. Whoever opens one closes it. */
export interface Runner<Played extends Plan = MatchPlan, Result = MatchRecord> {
  readonly name: RunnerName;
  /** How many matches it may be given at once. */
  readonly capacity: number;
  /** The speed of its CPU, which device profiles are slowed from. `sim` has none. */
  readonly score?: number;
  /** The name and version of the browser that it plays in, if any. */
  readonly browser?: string;
  /** Ends by a deadline, and reports a crash in the record and not by throwing. */
  play(plan: Played, signal?: AbortSignal): Promise<Result>;
  close(): Promise<void>;
}
