import type { Slot } from '../spec.ts';
import { deviation } from './distribution.ts';
import { Random } from './random.ts';

interface Opening {
  time: number;
  packets: number;
  bytes: number;
}

/** netem's `slot`: packets that are ready wait for the medium, and then leave together. */
export class Slots {
  private readonly slot: Slot;
  private readonly random: Random;
  /** Those that still have room, by time. */
  private readonly openings: Opening[] = [];
  private lastTime = Number.NEGATIVE_INFINITY;

  constructor(slot: Slot, seed: number) {
    this.slot = slot;
    this.random = new Random(seed);
  }

  departure(now: number, ready: number, bytes: number): number {
    const { openings } = this;
    while (openings.length > 0 && openings[0].time < now) openings.shift();
    let index = openings.length;
    while (index > 0 && openings[index - 1].time >= ready) index--;
    if (index === openings.length) openings.push(this.open(now, ready));
    const opening = openings[index];
    opening.packets--;
    opening.bytes -= bytes;
    if (opening.packets <= 0 || opening.bytes <= 0) openings.splice(index, 1);
    return opening.time;
  }

  /** The kernel draws when it first sees the packet, and again when it is ready, if that slot has passed. */
  private open(now: number, ready: number): Opening {
    const first = Math.max(now, this.lastTime) + this.draw();
    this.lastTime = first >= ready ? first : ready + this.draw();
    const any = Number.POSITIVE_INFINITY;
    return { time: this.lastTime, packets: this.slot.packets || any, bytes: this.slot.bytes || any };
  }

  private draw(): number {
    const { delay, jitter, distribution } = this.slot;
    return Math.max(0, delay + jitter * deviation(distribution, this.random.next()));
  }
}
