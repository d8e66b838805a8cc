import { boundFailures, openRig, type Rig } from './rig.ts';

/** In ms. */
const [JOINING, FROM, TO] = [3000, 6000, 12_000];
export const KIB = 1024;

export interface Cost {
  readonly matches: number;
  /** A share of one core. */
  readonly cpu: number;
  /** Above the idle relay's, in bytes. */
  readonly heap: number;
  readonly resident: number;
}

/** A fresh relay each time, since a match's log grows with its age and all must be equally old. */
export async function costOf(transport: string, simulate: string, matches: number): Promise<Cost> {
  const stage = { name: 'scale', matches, opensAt: 200, joinTime: JOINING, from: FROM, to: TO + 500 };
  const rig = await openRig({ transport, simulate }, [stage]);
  try {
    const [cost] = await Promise.all([measure(rig, matches), rig.play()]);
    const { cpu, heap, resident } = cost;
    console.log(
      `${transport}, simulate ${simulate}, ${matches} matches: ${(100 * cpu).toFixed(1)}% of a core, ${Math.floor(matches / cpu)} ` +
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
