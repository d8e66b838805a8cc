import { networkInterfaces } from 'node:os';
import { netemObstacle, startProxy } from '../../../../netem/index.ts';
import type { Address, LinkRequest, OpenLink } from '../../browser/stage.ts';
import { startCapture } from '../hop/capture.ts';
import { addNetem, forward, type Interface, type Route, removeNetem, type Sides } from '../hop/kernel.ts';
import { NetemLink } from '../hop/netem-link.ts';
import type { Opened, Part } from './protocol.ts';

/** The hop's own address on each side. */
export type HopSetUp = Record<keyof Sides, string>;
export type HopPart = Part<HopSetUp, void, LinkRequest, Opened<Address, Omit<OpenLink, 'address'>>>;

let sides: Sides;

function interfaceWith(address: string): Interface {
  const found = Object.entries(networkInterfaces()).find(([, own]) => own?.some((one) => one.address === address));
  if (!found) throw new Error(`the hop has no address ${address}`);
  return { device: found[0], address };
}

/** Uses once all that a link needs of the kernel, with a route that leads nowhere. */
async function tryKernel(): Promise<void> {
  const route: Route = { protocol: 'udp', host: sides.relay.address, port: 9 };
  await addNetem(sides).finally(() => removeNetem(sides));
  const stopForwarding = await forward(sides, route);
  await stopForwarding();
  await (await startCapture(sides, route)).close();
}

async function openProxy({ plan, to }: LinkRequest, protocol: Route['protocol'], obstacle: string): Promise<OpenLink> {
  const host = sides.player.address;
  const proxy = await startProxy({ protocol, listen: { host, port: 0 }, to, plan });
  const label = `${obstacle} So this link was the lab's proxy on the hop, not the kernel.`;
  return {
    ...proxy,
    address: { host, port: proxy.port },
    async achieved() {
      const achieved = await proxy.achieved();
      return { ...achieved, approximations: [label, ...achieved.approximations] };
    },
  };
}

export const part: HopPart = {
  async prepare({ player, relay }) {
    sides = { player: interfaceWith(player), relay: interfaceWith(relay) };
    await tryKernel();
  },

  async open(request) {
    const { plan, kind, to } = request;
    const protocol = kind === 'stream' ? 'tcp' : 'udp';
    const obstacle = netemObstacle(plan);
    const link = await (obstacle
      ? openProxy(request, protocol, obstacle)
      : NetemLink.open(sides, { protocol, ...to }, plan));
    return { facts: link.address, methods: link };
  },
};
