// relay-soak [MINUTES]: matches come and go on all three transports, for ten minutes by default.
// The heap must return to its level, and no accepted command may be lost.
import { setTimeout as sleep } from 'node:timers/promises';
import { nodePlatform } from '../lab/tools/load/generator/node-platform.ts';
import { playSlot } from '../lab/tools/load/generator/slot.ts';
import type { RelayStats } from '../relay/index.ts';
import { bound, boundFailures, openRig, type Rig } from './relay/rig.ts';

const MINUTES = Number(process.argv[2] ?? 10);
const MATCHES = 24;
/** WebRTC costs the generator most, so it gets the fewest. */
const TRANSPORTS = ['udp', 'websocket', 'udp', 'websocket', 'udp', 'webrtc'] as const;
/** In ms. The level is taken after a warm-up, which compiles the code and fills the list of recent outcomes. */
const [WARM_UP, MATCH_LENGTH] = [60_000, 5000];
/** Outlasts the cookies that closed UDP connections leave. */
const REST = 31_000;
const MOST_GROWTH = 1.05;
const MIB = 2 ** 20;

async function churn({ plan, location, control, seen }: Rig, duration: number): Promise<RelayStats> {
  const stage = { name: 'soak', matches: MATCHES, opensAt: 0, joinTime: 2000, from: 0, to: duration };
  const soak = { ...plan, stages: [stage], matchLength: MATCH_LENGTH };
  const platforms = TRANSPORTS.map((name) =>
    nodePlatform(soak, name, location, control, (tally) => seen.addTally(tally)),
  );
  await Promise.all(
    Array.from({ length: MATCHES }, (_, slot) => playSlot(soak, slot, platforms[slot % platforms.length])),
  );
  await sleep(REST);
  // Native objects go only on the turn after the collection that found them.
  await control.stats({ collectGarbage: true });
  const stats = await control.stats({ collectGarbage: true });
  const [heap, resident] = [stats.heapBytes, stats.residentBytes].map((bytes) => (bytes / MIB).toFixed(1));
  console.log(`after ${duration / 1000} s: ${heap} MiB of heap, ${resident} MiB resident, ${stats.commands} commands`);
  return stats;
}

const rig = await openRig({ matches: MATCHES, simulate: '25%' });
try {
  const level = await churn(rig, WARM_UP);
  const after = await churn(rig, MINUTES * 60_000);
  const growth = after.heapBytes / level.heapBytes;
  bound(`the heap is ${growth.toFixed(3)} times its level, at most ${MOST_GROWTH}`, growth <= MOST_GROWTH);
  bound('no match or connection is left', after.matches + after.connections + after.halfOpen === 0);
  boundFailures(rig);
} finally {
  await rig.close();
}
