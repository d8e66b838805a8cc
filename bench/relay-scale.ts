// CPU and memory of the relay from 20 to 200 matches of Node clients over UDP: a further match must not get dearer.
import { type Cost, costOf, KIB } from './relay/cost-of-matches.ts';
import { bound } from './relay/rig.ts';

const COUNTS = [20, 100, 200];
/** How much more a match may cost at 200 than at fewer. */
const MOST_GROWTH = 1.25;

for (const simulate of ['never', 'always']) {
  const costs: Cost[] = [];
  for (const matches of COUNTS) costs.push(await costOf('udp', simulate, matches));
  const [few, some, many] = costs;
  // Slopes, so that the fixed cost of a process cannot hide growth.
  const slope = (from: Cost, to: Cost, of: 'cpu' | 'heap'): number => (to[of] - from[of]) / (to.matches - from.matches);
  console.log(`  each further match takes ${(slope(few, many, 'heap') / KIB).toFixed(0)} KiB of heap`);
  for (const of of ['cpu', 'heap'] as const) {
    const growth = slope(some, many, of) / slope(few, some, of);
    bound(
      `${of} for a match beyond 100 is ${growth.toFixed(2)} times that below, at most ${MOST_GROWTH}`,
      growth <= MOST_GROWTH,
    );
  }
}
