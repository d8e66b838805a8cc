import { median } from 'd3-array';
import { cpuTimeOf } from './bound.ts';
import type { Contestant } from './work.ts';

const WARM_UP_ROUNDS = 3;

/** The median CPU ms per match second of each. They take turns, so that a slow spell of the host hits all alike. */
export function race(
  contestants: Pick<Contestant, 'play'>[],
  stepsOf: (index: number) => number,
  rounds = 15,
): number[] {
  const costs = contestants.map((): number[] => []);
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    contestants.forEach((contestant, index) => {
      const cost = cpuTimeOf(() => contestant.play(stepsOf(index)));
      if (round >= 0) costs[index].push((cost * 60) / stepsOf(index));
    });
  }
  return costs.map((each) => median(each) as number);
}
