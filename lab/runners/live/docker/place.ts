import type { PlayerPlan } from '../../../../clients/internal.ts';
import { Cleanup } from '../../../host/cleanup.ts';
import { clockLeadOf } from '../../../host/clock-lead.ts';
import { within } from '../../../host/waiting.ts';
import type { LinkSupplier, Supplier } from '../parts.ts';
import type { Place, PlaceRequest } from '../place.ts';
import { type Agent, ROLES, reachAgent, START_LIMIT } from './agent.ts';
import { type ContainersRequest, startContainers } from './containers.ts';
import { unavailable } from './prerequisites.ts';
import { addressFacing } from './sides.ts';

/** Docker often runs in a small virtual machine, and a link's capture takes a second to end. */
const PATIENCE = 4;

function refuseKernel(error: Error): never {
  throw unavailable(
    `Docker's kernel cannot shape a link: ${error.message}`,
    'It needs the modules sch_netem, sch_prio and cls_u32. On Linux, run `sudo modprobe -a sch_netem sch_prio cls_u32` ' +
      'where Docker runs (Fedora and RHEL have them in kernel-modules-extra). On Windows, older kernels of WSL2 lack ' +
      'them: run `wsl --update`, and restart Docker.',
  );
}

/** Starts the containers, reaches their agents, and has each hop try netem. */
async function startAgents(
  request: ContainersRequest,
  cleanup: Cleanup,
): Promise<{ server: Agent; players: Agent[]; links: LinkSupplier; serverHost: string }> {
  const { addresses, token } = await startContainers(request, cleanup);
  const [[server], hops, players] = await Promise.all(
    ROLES.map((role) => Promise.all(addresses[role].map((address) => reachAgent(role, address, token, cleanup)))),
  );
  const [serverEnd, playerEnd] = [server.cidrs, players[0].cidrs];
  const trying = hops.map(({ cidrs, netem }) =>
    netem({ player: addressFacing(cidrs, playerEnd, serverEnd), relay: addressFacing(cidrs, serverEnd, playerEnd) }),
  );
  const links = await within(START_LIMIT, 'it did not answer', Promise.all(trying)).catch(refuseKernel);
  return {
    server,
    players,
    links: { open: (link) => links[link.player].open(link) },
    // Bound to all addresses, WebRTC would go round the hops by the control network.
    serverHost: addressFacing(serverEnd, hops[0].cidrs, playerEnd),
  };
}

/** One container for the server, and a hop and a browser's container for each player. Throws `InputError`. */
export function inContainers<Servers extends Supplier, Players extends Supplier>(
  request: PlaceRequest<Servers, Players>,
): Promise<Place<Servers, Players>> {
  return Cleanup.onFailure(async (cleanup) => {
    const agents = await startAgents(request, cleanup);
    const { links, serverHost } = agents;
    const { lead: clockLead } = await clockLeadOf(() => agents.server.now());
    // What they start ends with their containers.
    const starting = Promise.all([
      request.servers(agents.server, serverHost),
      ...agents.players.map((agent) => request.players(agent, 1)),
    ]);
    const [servers, ...suppliers] = await within(START_LIMIT * PATIENCE, 'the containers were not ready', starting);
    const open = (player: { plan: PlayerPlan }): Promise<unknown> =>
      suppliers[player.plan.player].open(player as never);
    const players = { ...suppliers[0], open };
    return { servers, players, links, serverHost, patience: PATIENCE, clockLead, close: cleanup.close };
  });
}

/** Starts the containers as a run would, tries netem in them, and removes them. Throws `InputError` if it fails. */
export async function tryNetem(): Promise<void> {
  await Cleanup.after((cleanup) => startAgents({ count: 1 }, cleanup));
}
