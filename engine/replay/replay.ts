import type { StepHash } from '../protocol/client-packet.ts';
import type { EncodedCommand, LogEntry } from '../protocol/log-entry.ts';
import type { MatchSettings } from '../settings.ts';

/** A change to what one client predicts with. `at` is match time in ms. */
export interface Sighting {
  readonly at: number;
  readonly change: 'add' | 'remove';
  readonly command: EncodedCommand;
}

/** Both replays of a match: the log that all converge on, and what each client saw as it arrived. */
export interface Replay {
  readonly game: string;
  /** Of `MatchRules`: another revision of the declarations cannot play this. */
  readonly fingerprint: number;
  readonly settings: MatchSettings;
  readonly log: readonly LogEntry[];
  readonly players: readonly { readonly sightings: readonly Sighting[]; readonly hashes: readonly StepHash[] }[];
}

/** A client's sealed states around a desync, serialised, oldest first. */
export type Evidence = readonly { readonly step: number; readonly state: Uint8Array }[];
