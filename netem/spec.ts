import type { Recording } from './recordings/recording.ts';

// Times are in ms, shares are fractions, and rates are in bit/s.

/** How often something happens to a packet. `correlation` is netem's, which also changes how often. */
export interface Chance {
  share: number;
  correlation: number;
}

export type Distribution = 'uniform' | 'normal' | 'pareto' | 'paretonormal';

export type Loss =
  | ({ model: 'random' } & Chance)
  /** Outages of mean length `duration`, which together take `share` of the time. */
  | { model: 'burst'; share: number; duration: number }
  | { model: 'gemodel'; p: number; r: number; badLoss: number; goodLoss: number }
  | { model: 'state'; p13: number; p31: number; p32: number; p23: number; p14: number };

export interface Rate {
  bitsPerSecond: number;
  packetOverhead: number;
  cellSize: number;
  cellOverhead: number;
}

/** The medium opens every `delay` ± `jitter`, for at most so many packets and bytes (0: any number). */
export interface Slot {
  distribution: Distribution;
  delay: number;
  jitter: number;
  packets: number;
  bytes: number;
}

export interface Replay {
  recording: Recording;
  offset: number;
}

export interface DirectionSpec {
  delay: number;
  jitter: number;
  delayCorrelation: number;
  distribution: Distribution;
  loss: Loss;
  ecn: boolean;
  duplicate: Chance;
  corrupt: Chance;
  reorder: Chance;
  gap: number;
  rate: Rate | null;
  slot: Slot | null;
  /** Packets that the link may hold, those being delayed included. Null unless the user set it. */
  limit: number | null;
  ordered: boolean;
  replay: Replay | null;
}

/** A player's link. Plain data: it survives `structuredClone` and `v8.serialize` (but not JSON, given a recording). */
export interface LinkSpec {
  up: DirectionSpec;
  down: DirectionSpec;
  /** The preset that it is based on. */
  preset?: string;
  /** No datagram passes, not even while the link is perfect. Only a plan's `base` counts. */
  blocksUdp?: true;
}

/** A link through one match. Times are in ms of match time, where 0 is the start of the warm-up. */
export interface LinkPlan {
  base: LinkSpec;
  /** They do not overlap. */
  changes: { from: number; to: number; spec: LinkSpec }[];
  seed: number;
  /** Added to a recording's offset, so that a repeat goes on where the last ended. */
  traceShift: number;
  measureFrom: number;
  measureTo: number;
}

export type Side = 'up' | 'down';
export const SIDES: readonly Side[] = ['up', 'down'];

/** The queue of a real back end where the user set no limit: 50 s at 2,000 packets/s. */
export const ROOMY_LIMIT = 100_000;

export function perfectDirection(): DirectionSpec {
  return {
    delay: 0,
    jitter: 0,
    delayCorrelation: 0,
    distribution: 'uniform',
    loss: { model: 'random', share: 0, correlation: 0 },
    ecn: false,
    duplicate: { share: 0, correlation: 0 },
    corrupt: { share: 0, correlation: 0 },
    reorder: { share: 0, correlation: 0 },
    gap: 0,
    rate: null,
    slot: null,
    limit: null,
    ordered: false,
    replay: null,
  };
}

export function perfectLink(): LinkSpec {
  return { up: perfectDirection(), down: perfectDirection() };
}

/** A rate with no overheads. As in tc, a rate of 0 is no limit. */
export function plainRate(bitsPerSecond: number): Rate | null {
  return bitsPerSecond > 0 ? { bitsPerSecond, packetOverhead: 0, cellSize: 0, cellOverhead: 0 } : null;
}

export function specsOf(plan: LinkPlan): LinkSpec[] {
  return [plan.base, ...plan.changes.map((change) => change.spec)];
}
