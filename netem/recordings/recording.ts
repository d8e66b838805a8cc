interface Identity {
  /** The file's name, without its folder. */
  name: string;
  /** What it was read as, such as `ping` or `table`. */
  format: string;
  /** Of what was read, so the same for a file saved with other separators or line ends. */
  digest: string;
}

export interface RoundTripRecording extends Identity {
  kind: 'roundTrips';
  /** For each probe in the order of sending, in ms from the first. */
  sentAt: Float64Array;
  /** In ms; NaN for a probe that was lost. */
  roundTrip: Float64Array;
  /** Where the file tells the directions apart: each probe's delay on the way up, and that of the fastest probe. */
  upward: { delay: Float64Array; ofFastest: number } | null;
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
