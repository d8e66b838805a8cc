import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LinkPlan, type LinkSpec, netemObstacle, perfectLink } from '../../../../../netem/index.ts';
import { Cleanup } from '../../../../host/cleanup.ts';
import type { Link, LinkRequest, LinkSupplier } from '../../parts.ts';
import { proxyLinks } from '../proxy.ts';
import { type Change, netemAchieved } from './achieved.ts';
import { type Capture, startCapture } from './capture.ts';
import {
  addNetem,
  changeNetem,
  changeNetemWhen,
  forward,
  type Interface,
  packetsInNetem,
  type Route,
  removeNetem,
  type Sides,
} from './kernel.ts';

/** How long packets still inside netem are waited for at the end, so that they do not count as lost. */
const EMPTYING_MS = 10_000;

function interfaceWith(address: string): Interface {
  const found = Object.entries(networkInterfaces()).find(([, own]) => own?.some((one) => one.address === address));
  if (!found) throw new Error(`the hop has no address ${address}`);
  return { device: found[0], address };
}

/** The settings that come into force after the start, by match time. */
function switchesOf({ base, changes }: LinkPlan): [time: number, spec: LinkSpec][] {
  const switches = new Map(changes.map(({ to }) => [to, base]));
  for (const { from, spec } of changes) switches.set(from, spec);
  return [...switches].filter(([time]) => Number.isFinite(time)).sort(([a], [b]) => a - b);
}

/** Takes all that a link needs of the kernel. */
async function routeThroughNetem(
  sides: Sides,
  routes: readonly Route[],
  cleanup: Cleanup,
  blocksUdp = false,
): Promise<Capture> {
  // A datagram that is not passed on ends at the hop, as at a firewall, and is in none of the link's figures.
  const open = routes.filter(({ protocol }) => protocol === 'tcp' || !blocksUdp);
  cleanup.defer('netem', () => removeNetem(sides));
  await addNetem(sides);
  cleanup.defer('the route', await forward(sides, open));
  return cleanup.keep('tcpdump', startCapture(sides, open.length > 0 ? open : routes));
}

/** One player's link through one match, made by the kernel. */
async function netemLink(sides: Sides, { plan, kind, to, fallback }: LinkRequest, cleanup: Cleanup): Promise<Link> {
  const routes: Route[] = [{ protocol: kind === 'stream' ? 'tcp' : 'udp', ...to }];
  if (fallback) routes.push({ protocol: 'tcp', ...fallback });
  const capture = await routeThroughNetem(sides, routes, cleanup, plan.base.blocksUdp);
  const changes: Change[] = [];
  const lifted = new AbortController();
  const { signal } = lifted;
  let following = Promise.resolve();
  let origin = Number.POSITIVE_INFINITY;
  const stopFollowing = (): Promise<void> => {
    lifted.abort();
    return following;
  };
  cleanup.defer("the link's events", () => stopFollowing().catch(() => {}));

  async function followEvents(): Promise<void> {
    for (const [time, spec] of switchesOf(plan)) {
      const due = origin + time;
      const isDue = sleep(Math.max(0, Math.ceil(due - Date.now())), true, { signal }).catch(() => false);
      await changeNetemWhen(isDue, sides, spec);
      if (signal.aborted) return;
      changes.push({ due, made: Date.now() + 1 });
    }
  }

  return {
    address: { host: sides.player.address, port: to.port },
    fallback: fallback && { host: sides.player.address, port: fallback.port },
    impair: () => changeNetem(sides, plan.base),
    async start(at) {
      origin = at;
      following = followEvents();
      // A change that tc refuses fails the match at `lift`.
      following.catch(() => {});
    },
    lift: () => stopFollowing().then(() => changeNetem(sides, perfectLink())),
    async achieved() {
      const deadline = Date.now() + EMPTYING_MS;
      // A match that failed was not lifted, and its traffic may go on.
      while (signal.aborted && Date.now() < deadline && (await packetsInNetem()) > 0) await sleep(100);
      return netemAchieved(plan, origin, changes, await capture.finish());
    },
    close: cleanup.close,
  };
}

async function proxyOnHop(sides: Sides, request: LinkRequest, obstacle: string): Promise<Link> {
  const proxy = await proxyLinks(sides.player.address).open(request);
  const label = `${obstacle} So this link was the lab's proxy on the hop, not the kernel.`;
  return {
    ...proxy,
    async achieved() {
      const achieved = await proxy.achieved();
      return { ...achieved, approximations: [label, ...achieved.approximations] };
    },
  };
}

/** Links through this machine, one at a time. It first tries the kernel, with a route that leads nowhere. */
export async function netemLinks({ player, relay }: Record<keyof Sides, string>): Promise<LinkSupplier> {
  const sides = { player: interfaceWith(player), relay: interfaceWith(relay) };
  await Cleanup.after((cleanup) => routeThroughNetem(sides, [{ protocol: 'udp', host: relay, port: 9 }], cleanup));
  return {
    open(request) {
      const obstacle = netemObstacle(request.plan);
      if (obstacle) return proxyOnHop(sides, request, obstacle);
      return Cleanup.onFailure((cleanup) => netemLink(sides, request, cleanup));
    },
  };
}
