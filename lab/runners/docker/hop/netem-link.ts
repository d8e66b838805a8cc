import { setTimeout as sleep } from 'node:timers/promises';
import { type LinkAchieved, type LinkPlan, type LinkSpec, perfectLink } from '../../../../netem/index.ts';
import type { Address, OpenLink } from '../../browser/stage.ts';
import { type Change, netemAchieved } from './achieved.ts';
import { type Capture, startCapture } from './capture.ts';
import {
  addNetem,
  changeNetem,
  changeNetemWhen,
  forward,
  packetsInNetem,
  type Route,
  removeNetem,
  type Sides,
} from './kernel.ts';

/** How long packets still inside netem are waited for at the end, so that they do not count as lost. */
const EMPTYING_MS = 10_000;

/** The settings that come into force after the start, by match time. */
function switchesOf({ base, changes }: LinkPlan): [time: number, spec: LinkSpec][] {
  const switches = new Map(changes.map(({ to }) => [to, base]));
  for (const { from, spec } of changes) switches.set(from, spec);
  return [...switches].filter(([time]) => Number.isFinite(time)).sort(([a], [b]) => a - b);
}

/** One player's link through one match, made by the kernel. */
export class NetemLink implements OpenLink {
  readonly address: Address;
  private readonly changes: Change[] = [];
  private readonly lifted = new AbortController();
  private following = Promise.resolve();
  private origin = Number.POSITIVE_INFINITY;
  private stopForwarding?: () => Promise<void>;
  private capture!: Capture;

  private constructor(
    private readonly sides: Sides,
    private readonly plan: LinkPlan,
    route: Route,
  ) {
    this.address = { host: sides.player.address, port: route.port };
  }

  static async open(sides: Sides, route: Route, plan: LinkPlan): Promise<NetemLink> {
    const link = new NetemLink(sides, plan, route);
    try {
      await addNetem(sides);
      link.stopForwarding = await forward(sides, route);
      link.capture = await startCapture(sides, route);
      return link;
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  impair(): Promise<void> {
    return changeNetem(this.sides, this.plan.base);
  }

  async start(origin: number): Promise<void> {
    this.origin = origin;
    this.following = this.followEvents();
    // A change that tc refuses fails the match at `lift`.
    this.following.catch(() => {});
  }

  async lift(): Promise<void> {
    this.lifted.abort();
    await this.following;
    await changeNetem(this.sides, perfectLink());
  }

  async achieved(): Promise<LinkAchieved> {
    const deadline = Date.now() + EMPTYING_MS;
    // A match that failed was not lifted, and its traffic may go on.
    while (this.lifted.signal.aborted && Date.now() < deadline && (await packetsInNetem()) > 0) await sleep(100);
    return netemAchieved(this.plan, this.origin, this.changes, await this.capture.finish());
  }

  async close(): Promise<void> {
    this.lifted.abort();
    await Promise.allSettled([this.following, this.capture?.close()]);
    await Promise.all([removeNetem(this.sides), this.stopForwarding?.()]);
  }

  private async followEvents(): Promise<void> {
    const { signal } = this.lifted;
    for (const [time, spec] of switchesOf(this.plan)) {
      const due = this.origin + time;
      const isDue = sleep(Math.max(0, Math.ceil(due - Date.now())), true, { signal }).catch(() => false);
      await changeNetemWhen(isDue, this.sides, spec);
      if (signal.aborted) return;
      this.changes.push({ due, made: Date.now() + 1 });
    }
  }
}
