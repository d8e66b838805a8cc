import { Agent } from './agent/client.ts';
import type { HopPart } from './agent/hop.ts';
import type { PlayerPart } from './agent/player.ts';
import type { Part } from './agent/protocol.ts';
import type { RelayAgentPart } from './agent/relay.ts';
import type { Containers } from './containers.ts';
import { unavailable } from './prerequisites.ts';
import { addressFacing } from './sides.ts';

const CLOCK_PROBES = 8;

export interface Agents<Relay extends Part = RelayAgentPart, Player extends Part = PlayerPart> {
  readonly relay: Agent<Relay>;
  readonly hops: readonly Agent<HopPart>[];
  readonly players: readonly Agent<Player>[];
  /** The relay's address on the hops' side. */
  readonly relayHost: string;
  /** How far the containers' clock is ahead of the lab's, in ms. */
  readonly clockLead: number;
  close(): Promise<void>;
}

/** The probe with the shortest round trip errs least. */
export async function clockLeadOf(agent: Agent): Promise<number> {
  let best = { roundTrip: Number.POSITIVE_INFINITY, lead: 0 };
  for (let probe = 0; probe < CLOCK_PROBES; probe++) {
    const sent = performance.now();
    const { now } = await agent.describe();
    const roundTrip = performance.now() - sent;
    if (roundTrip < best.roundTrip) best = { roundTrip, lead: now - (performance.timeOrigin + sent + roundTrip / 2) };
  }
  return best.lead;
}

function refuseKernel(error: Error): never {
  throw unavailable(
    `Docker's kernel cannot shape a link: ${error.message}`,
    'It needs the modules sch_netem, sch_prio and cls_u32: run `sudo modprobe -a sch_netem sch_prio cls_u32` where Docker ' +
      'runs (Fedora and RHEL have them in kernel-modules-extra).',
  );
}

/** Reaches each container's agent, and has each hop try netem. The containers are removed if that fails. */
export async function reachAgents<Relay extends Part = RelayAgentPart, Player extends Part = PlayerPart>({
  addresses,
  token,
  remove,
}: Containers): Promise<Agents<Relay, Player>> {
  const relay = new Agent<Relay>('relay', addresses.relay[0], token);
  const hops = addresses.hop.map((address) => new Agent<HopPart>('hop', address, token));
  const players = addresses.player.map((address) => new Agent<Player>('player', address, token));
  const all: Agent[] = [relay, ...hops, ...players];
  const close = async (): Promise<void> => {
    // Agents that Compose started are left to end with the lab's process, after its report is written.
    if (!remove) return;
    for (const agent of all) agent.close();
    await remove();
  };
  try {
    const described = await Promise.all(all.map((agent) => agent.describe()));
    const cidrs = (agent: Agent): string[] => described[all.indexOf(agent)].cidrs;
    const [relayEnd, playerEnd] = [cidrs(relay), cidrs(players[0])];
    const sides = hops.map((hop) => ({
      player: addressFacing(cidrs(hop), playerEnd, relayEnd),
      relay: addressFacing(cidrs(hop), relayEnd, playerEnd),
    }));
    await Promise.all(hops.map((hop, index) => hop.prepare(sides[index]))).catch(refuseKernel);
    const relayHost = addressFacing(relayEnd, cidrs(hops[0]), playerEnd);
    return { relay, hops, players, relayHost, clockLead: await clockLeadOf(relay), close };
  } catch (error) {
    await close();
    throw error;
  }
}
