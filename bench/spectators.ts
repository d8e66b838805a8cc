// One relay, on its one thread, serves a match with 500 spectators.
import { percentile } from '../reports/index.ts';
import { bound, boundFailures, openRig } from './relay/rig.ts';

const SPECTATORS = 500;
/** In ms. */
const [WARM_UP, MEASURED] = [8000, 10_000];

for (const transport of ['udp', 'websocket'] as const) {
  const stage = { name: 'watched', matches: 1, opensAt: 500, joinTime: 0, from: WARM_UP, to: WARM_UP + MEASURED };
  const rig = await openRig({ transport, spectators: SPECTATORS }, [stage]);
  const statsAt = (time: number) => rig.until(time).then(() => rig.control.stats());
  try {
    const [, before, after] = await Promise.all([rig.play(), statsAt(stage.from), statsAt(stage.to - 200)]);
    const share = (after.cpuTime - before.cpuTime) / (after.uptime - before.uptime);
    const { forwardLatency, joinTime } = rig.seen.histograms();
    const [forwarding, joining] = [forwardLatency, joinTime].map((times) => percentile(times, 99)?.toFixed(0));
    console.log(`${transport}: at p99, forwarding takes ${forwarding} ms and joining ${joining} ms`);
    bound(`all are connected to the end (${after.connections})`, after.connections === SPECTATORS + 2);
    bound(`the relay uses ${(100 * share).toFixed(0)}% of a core, at most 85%`, share <= 0.85);
    bound(`no command is late (${rig.seen.totals.late})`, rig.seen.totals.late === 0);
    boundFailures(rig);
  } finally {
    await rig.close();
  }
}
