import { setTimeout as sleep } from 'node:timers/promises';
import type { Tree } from '../../lab/plan/experiment/source.ts';
import { nodePlatform } from '../../lab/tools/load/generator/node-platform.ts';
import { type LoadPlan, slotCount } from '../../lab/tools/load/generator/plan.ts';
import { type Platform, playSlot } from '../../lab/tools/load/generator/slot.ts';
import { readLoad } from '../../lab/tools/load/read-load.ts';
import { Slice } from '../../lab/tools/load/slice.ts';
import { ownTarget, type Target } from '../../lab/tools/load/target.ts';

/** A relay in its own process, and Node clients in this one. */
export interface Rig extends Target {
  readonly plan: LoadPlan;
  readonly platform: Platform;
  /** All that the clients have seen. */
  readonly seen: Slice;
  /** Plays every slot of the plan. */
  play(platform?: Platform): Promise<unknown>;
  /** Waits until a time of the plan. */
  until(time: number): Promise<void>;
}

/** `settings` are those of a load file. The plan's time starts now. */
export async function openRig(settings: Tree, stages?: LoadPlan['stages']): Promise<Rig> {
  const load = await readLoad(undefined, { generator: 'node', simulate: 'never', ...settings });
  const plan = { ...load.passes[0].plan, ...(stages && { stages }) };
  const target = await ownTarget(load.match.game.path, plan);
  const seen = new Slice();
  const own = nodePlatform(plan, load.transport, target.location, target.control, (tally) => seen.addTally(tally));
  const slots = [...Array(slotCount(plan)).keys()];
  return {
    ...target,
    plan,
    platform: own,
    seen,
    play: (platform = own) => Promise.all(slots.map((slot) => playSlot(plan, slot, platform))),
    until: (time) => sleep(Math.max(0, time - own.now())),
  };
}

/** Prints a bound, and makes the benchmark fail if it does not hold. */
export function bound(claim: string, holds: boolean): void {
  console.log(`${holds ? 'holds ' : 'MISSED'}  ${claim}`);
  if (!holds) process.exitCode = 1;
}

export function boundFailures({ seen }: Rig): void {
  const errors = Array.from(seen.errors, ([error, count]) => `; ${count} × ${error}`).join('');
  const { sent, lost } = seen.totals;
  bound(
    `no match fails and no accepted command is lost (${lost} of ${sent}${errors})`,
    sent > 0 && lost === 0 && !errors,
  );
}
