import { bisectLeft, bisectRight } from 'd3-array';
import { type CapacityRecording, OPPORTUNITY_BYTES, type RoundTripRecording } from '../recordings/recording.ts';
import type { Side } from '../spec.ts';

/**
 * What the latest probe before `position` took in one direction, above the fastest probe; NaN if it was lost. Up gets
 * all of it, unless the recording tells the directions apart.
 */
export function excessDelay(recording: RoundTripRecording, side: Side, position: number): number {
  const { sentAt, period, roundTrip, rtt, upward } = recording;
  const probe = bisectRight(sentAt, position % period) - 1;
  const both = roundTrip[probe] - (rtt?.min ?? 0);
  const up = upward ? upward.delay[probe] - upward.ofFastest : both;
  return side === 'up' ? up : both - up;
}

/** Mahimahi's queue: packets share an opportunity or span several, and one that finds no packet is wasted. */
export class CapacityQueue {
  private readonly recording: CapacityRecording;
  /** The opportunity in use, counted through all loops. */
  private index = 0;
  private room = OPPORTUNITY_BYTES;

  constructor(recording: CapacityRecording) {
    this.recording = recording;
  }

  /** How long a packet that comes at `position` in the recording waits. */
  wait(position: number, bytes: number): number {
    const { opportunities, period } = this.recording;
    if (this.time() < position) {
      // A loop's last opportunity falls on its very end.
      const loop = Math.ceil(position / period) - 1;
      this.index = loop * opportunities.length + bisectLeft(opportunities, position - loop * period);
      this.room = OPPORTUNITY_BYTES;
    }
    for (this.room -= bytes; this.room < 0; this.room += OPPORTUNITY_BYTES) this.index++;
    return this.time() - position;
  }

  private time(): number {
    const { opportunities, period } = this.recording;
    return Math.floor(this.index / opportunities.length) * period + opportunities[this.index % opportunities.length];
  }
}
