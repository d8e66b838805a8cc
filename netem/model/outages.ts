import { bisectRight } from 'd3-array';
import { Random } from './random.ts';

/** Timed outages. They follow from the seed alone, so they fall at the same times whatever the traffic. */
export class Outages {
  private readonly random: Random;
  private readonly meanOutage: number;
  private readonly meanPause: number;
  /** Starts and ends in turn. */
  private readonly edges: number[] = [];

  constructor(share: number, duration: number, seed: number) {
    this.random = new Random(seed);
    this.meanOutage = duration;
    this.meanPause = (duration * (1 - share)) / share;
    // A match may begin in an outage as well as at any other moment.
    this.edges.push(this.random.next() < share ? 0 : this.draw(this.meanPause));
  }

  covers(time: number): boolean {
    const { edges } = this;
    while (edges[edges.length - 1] <= time) {
      edges.push(edges[edges.length - 1] + this.draw(edges.length % 2 === 1 ? this.meanOutage : this.meanPause));
    }
    return bisectRight(edges, time) % 2 === 1;
  }

  private draw(mean: number): number {
    return -mean * Math.log(1 - this.random.next());
  }
}
