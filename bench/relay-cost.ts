// The forwarding relay's CPU against that of a bare forwarder that moves the same packets in the same way.
import { bound, boundFailures, openRig } from './relay/rig.ts';
import { type BareTransport, startTwin, type Work } from './relay/twin.ts';

const MATCHES = 40;
const MOST_RATIO = 1.5;
/** In ms. The JIT needs the warm-up. */
const [WARM_UP, MEASURED] = [12_000, 15_000];

async function compare(transport: BareTransport): Promise<void> {
  const stage = { name: 'cost', matches: MATCHES, opensAt: 500, joinTime: 1000, from: WARM_UP, to: WARM_UP + MEASURED };
  const rig = await openRig({ transport }, [stage]);
  const twin = await startTwin(transport, rig.platform);
  const workAt = async (time: number): Promise<Work[]> => {
    await rig.until(time);
    const [{ cpuTime, packetsIn, packetsOut }, bare] = await Promise.all([rig.control.stats(), twin.work()]);
    return [{ cpuTime, packets: packetsIn + packetsOut }, bare];
  };
  try {
    const [, before, after] = await Promise.all([rig.play(twin.platform), workAt(stage.from), workAt(stage.to)]);
    const [relay, bare] = after.map(({ cpuTime, packets }, side) => ({
      cpuTime: cpuTime - before[side].cpuTime,
      packets: packets - before[side].packets,
    }));
    console.log(`${transport}, ${MATCHES} matches for ${MEASURED / 1000} s`);
    for (const [name, { cpuTime, packets }] of Object.entries({ relay, bare })) {
      const each = ((1000 * cpuTime) / packets).toFixed(2);
      console.log(
        `  ${name.padEnd(5)} ${cpuTime.toFixed(0)} ms of CPU, ${packets} packets in and out, ${each} µs each`,
      );
    }
    const ratio = relay.cpuTime / bare.cpuTime;
    bound('both moved the same packets, within 2%', Math.abs(relay.packets / bare.packets - 1) <= 0.02);
    bound(`the relay takes ${ratio.toFixed(2)} times the bare CPU, at most ${MOST_RATIO}`, ratio <= MOST_RATIO);
    boundFailures(rig);
  } finally {
    twin.close();
    await rig.close();
  }
}

for (const transport of ['udp', 'websocket'] as const) await compare(transport);
