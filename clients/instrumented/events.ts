import type { Evidence, PeerTraffic, Sighting, StepHash, Verdict, WhenLate } from '../../engine/internal.ts';

/** Time spent on the simulator's thread, in ms. */
export interface SimulatorWork {
  step: number;
  copy: number;
  hash: number;
}

export const totalWork = ({ step, copy, hash }: SimulatorWork): number => step + copy + hash;

/**
 * What a lab client reports, the same on every runner. `at` is true match time in ms: 0 at the start of the warm-up,
 * on the host's clock and not the client's estimate. Each thread's events come in order, but the two threads' mix.
 */
export type ClientEvent =
  // The ledger, by author. Each `issued` gets exactly one `verdict`, `dropped` or `unresolved`.
  | {
      kind: 'issued';
      at: number;
      sequence: number;
      command: string;
      late: WhenLate;
      step: number;
      scheduledAt: number;
      /** The input delay, in steps. Stored records of release 0.1 lack it. */
      delay?: number;
    }
  | { kind: 'verdict'; at: number; sequence: number; verdict: Verdict; step: number }
  | { kind: 'dropped'; at: number; sequence: number }
  | { kind: 'unresolved'; at: number; sequence: number }
  /** One who came late has a view of the present, `took` ms after its first packet. */
  | { kind: 'joined'; at: number; took: number }
  /** Another player's command that will run has arrived. */
  | { kind: 'received'; at: number; player: number; sequence: number; step: number }
  /** The first frame that shows a command, the player's own or another's. None with frames off. */
  | { kind: 'shown'; at: number; player: number; sequence: number }
  /** It shows the wave of `waveStep`. `corrections` has a distance for each entity that a rollback moved. */
  | { kind: 'frame'; at: number; waveStep?: number; corrections?: number[] }
  | { kind: 'effectRevoked'; at: number; key: string }
  /** A round trip over the game's own transport. Probes that met a freeze are left out. */
  | { kind: 'probe'; at: number; rtt: number; clockError: number }
  /** The cursor went back `depth` steps, because of this command (null: the history's cap). */
  | { kind: 'rewind'; at: number; depth: number; cause: { player: number; sequence: number } | null }
  /** A wave reached the present. */
  | { kind: 'wave'; at: number; duration: number; rewound: boolean }
  // Windows last 1 s and are cut at both ends of the measured time, so each is wholly inside it or outside.
  | {
      kind: 'simulatorWindow';
      from: number;
      to: number;
      steps: number;
      /** At no moment of the window was the simulator without work. */
      neverIdle: boolean;
      /** Measured in a browser, modelled in `sim`; null in `sim` without a cost model. */
      work: SimulatorWork | null;
      /** What the throttle added to the work, in ms. */
      waited: number;
      /** The mean score of the thread's CPU over the window's work. Only in a browser, for a device with a score. */
      hostScore?: number;
    }
  | {
      kind: 'sessionWindow';
      from: number;
      to: number;
      bytesUp: number;
      bytesDown: number;
      /** Time spent on the page's thread, in ms, as for `simulatorWindow`. */
      work: { network: number; view: number } | null;
    };

/** How many times longer fixed work took through the throttle than without it, by the wall clock. */
export interface ThrottleTrial {
  readonly asked: number;
  readonly achieved: number;
}

/** What a lab client hands over at the end. */
export interface PlayerRecord {
  /** It hashed the last step and each of its commands has an outcome. False if the drain's deadline came first. */
  finished: boolean;
  /** What put it out of the match, if it gave up or was turned away. */
  error?: string;
  /** With `auto`, it ended the match on WebSocket. */
  fellBack?: true;
  /** In a browser, for a device that is slowed. */
  throttleTrial?: ThrottleTrial | undefined;
  /** The latest step from whose state it went on. It has not seen all commands of the steps before. */
  restoredStep?: number;
  sightings: Sighting[];
  hashes: StepHash[];
  /** Empty unless the relay told it of a desync. */
  evidence: Evidence;
  /** Over the whole connection, to compare with what the link carried. */
  traffic: PeerTraffic;
}
