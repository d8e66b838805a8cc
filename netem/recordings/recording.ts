import { SettingError } from '../setting-error.ts';

interface Identity {
  /** The file's name, without its folder. */
  name: string;
  /** Of what was read, so the same for a file saved with other separators or line ends. */
  digest: string;
}

export interface RoundTripRecording extends Identity {
  kind: 'roundTrips';
  /** For each probe in the order of sending, in ms from the first. */
  sentAt: Float64Array;
  /** In ms; NaN for a probe that was lost. */
  roundTrip: Float64Array;
  /** The length of one loop, in ms. */
  period: number;
  lost: number;
  /** Of the answered probes; null if there is none. */
  rtt: { min: number; p50: number; p95: number; max: number } | null;
  /** What had to be assumed in reading it. */
  notes: string[];
}

export interface CapacityRecording extends Identity {
  kind: 'capacity';
  /** The times, in ms, at which `OPPORTUNITY_BYTES` may pass. */
  opportunities: Float64Array;
  period: number;
  longestGap: number;
}

export type Recording = RoundTripRecording | CapacityRecording;

export const OPPORTUNITY_BYTES = 1500;

export function meanBitsPerSecond({ opportunities, period }: CapacityRecording): number {
  return (opportunities.length * OPPORTUNITY_BYTES * 8 * 1000) / period;
}

/** What a reader found in a file. */
export type Reading =
  | { kind: 'roundTrips'; sentAt: number[]; roundTrip: number[]; notes: string[] }
  | { kind: 'capacity'; opportunities: number[] };

export const MOST_ROWS = 2_000_000;

export function tooManyRows(): SettingError {
  const most = MOST_ROWS.toLocaleString('en');
  return new SettingError(`A recording may have at most ${most} lines or probes. Cut out the part that you need.`);
}

export function noProbe(): SettingError {
  return new SettingError('It holds no probe. Give the output of ping, a table of round trips or a Mahimahi trace.');
}

/** Probes at a steady `interval` in ms, or else at ping's usual one. */
export function evenProbes(roundTrip: number[], interval: number | null, notes: string[] = []): Reading {
  if (roundTrip.length === 0) throw noProbe();
  const sentAt = roundTrip.map((_, index) => index * (interval ?? 1000));
  const assumed = interval === null ? ['It has no times of sending, so the probes are taken to be 1 s apart.'] : [];
  return { kind: 'roundTrips', sentAt, roundTrip, notes: [...notes, ...assumed] };
}
