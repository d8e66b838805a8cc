// The generator for datagrams, which k6 cannot send. It gets its job in one message, and prints what the k6 script does.
import { once } from 'node:events';
import type { RelayLocation, TransportName } from '../../../../clients/node/internal.ts';
import { type Address, type ControlAccess, RelayControl } from '../../../../relay/internal.ts';
import { nodePlatform } from './node-platform.ts';
import { type GeneratorLine, LINE_PREFIX, type LoadPlan, slotCount } from './plan.ts';
import { playSlot } from './slot.ts';

export interface NodeJob {
  readonly plan: LoadPlan;
  readonly transport: TransportName;
  readonly relay: RelayLocation;
  readonly control: Address;
  readonly access: ControlAccess;
}

function print(line: GeneratorLine): void {
  console.log(LINE_PREFIX + JSON.stringify(line));
}

process.on('disconnect', () => process.exit());
const [job] = (await once(process, 'message')) as [NodeJob];
const control = new RelayControl(job.control, job.access);
await control.health();
const platform = nodePlatform(job.plan, job.transport, job.relay, control, (tally) => print({ tally }));
print({ origin: Date.now() });
await Promise.all(
  Array.from({ length: slotCount(job.plan) }, async (_, slot) => {
    await playSlot(job.plan, slot, platform);
    print({ finishedSlot: slot });
  }),
);
process.stdout.write('', () => process.exit());
