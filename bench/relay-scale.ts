// CPU and memory of the relay from 20 to 200 matches of Node clients, and from them its capacity in each mode.
import { bound, boundFailures, openRig, type Rig } from './relay/rig.ts';

const COUNTS = [20, 100, 200];
/** How much more a match may cost at 200 than at fewer. */
const MOST_GROWTH = 1.25;
/** In ms. */
const [JOINING, FROM, TO] = [3000, 6000, 12_000];
const KIB = 1024;

interface Cost {
  readonly matches: number;
  /** A share of one core. */
  readonly cpu: number;
  /** Above the idle relay's, in bytes. */
  readonly heap: number;
  readonly resident: number;
}

/** A fresh relay each time, since a match's log grows with its age and all must be equally old. */
async function costOf(simulate: string, matches: number): Promise<Cost> {
  const stage = { name: 'scale', matches, opensAt: 200, joinTime: JOINING, from: FROM, to: TO + 500 };
  const rig = await openRig({ transport: 'udp', simulate }, [stage]);
  try {
    const [cost] = await Promise.all([measure(rig, matches), rig.play()]);
    const { cpu, heap, resident } = cost;
    console.log(
      `  ${String(matches).padStart(3)} matches: ${(100 * cpu).toFixed(1)}% of a core, ${Math.floor(matches / cpu)} ` +
        `matches per core, ${(heap / matches / KIB).toFixed(0)} KiB of heap each, ${(resident / KIB ** 2).toFixed(0)} MiB resident`,
    );
    boundFailures(rig);
    return cost;
  } finally {
    await rig.close();
  }
}

async function measure({ control, until }: Rig, matches: number): Promise<Cost> {
  const idle = await control.stats({ collectGarbage: true });
  const before = await until(FROM).then(() => control.stats());
  const after = await until(TO).then(() => control.stats());
  const { heapBytes, residentBytes } = await control.stats({ collectGarbage: true });
  const cpu = (after.cpuTime - before.cpuTime) / (after.uptime - before.uptime);
  return { matches, cpu, heap: heapBytes - idle.heapBytes, resident: residentBytes };
}

for (const simulate of ['never', '10%', 'always']) {
  console.log(`simulate ${simulate}, over UDP`);
  const costs: Cost[] = [];
  for (const matches of COUNTS) costs.push(await costOf(simulate, matches));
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
