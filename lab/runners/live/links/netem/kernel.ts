// The hop's kernel, set through tc and iptables. No shell is involved: tc reads its words from standard input.
import { execa } from 'execa';
import { type LinkSpec, netemArguments, perfectLink } from '../../../../../netem/index.ts';

export interface Interface {
  readonly device: string;
  readonly address: string;
}

/** The hop's two interfaces on the game's path. */
export interface Sides {
  readonly player: Interface;
  readonly relay: Interface;
}

export interface Route {
  readonly protocol: 'udp' | 'tcp';
  readonly host: string;
  readonly port: number;
}

/** Starts a program, and returns the way to give it its lines and await its end. */
function startReading(program: string, ...args: string[]): (lines: string[]) => Promise<void> {
  const running = execa(program, args, { reject: false });
  return async (lines) => {
    running.stdin?.end(lines.map((line) => `${line}\n`).join(''));
    const { failed, stderr, shortMessage } = await running;
    if (failed) throw new Error(`${program} failed: ${stderr?.trim() || shortMessage}`);
  };
}

const startTc = (): ((commands: string[]) => Promise<void>) => startReading('tc', '-batch', '-');

function netemCommands(verb: 'add' | 'change', { player, relay }: Sides, spec: LinkSpec): string[] {
  const command = (device: string, args: string[]): string =>
    `qdisc ${verb} dev ${device} parent 1:2 handle 2: netem ${args.join(' ')}`;
  return [command(relay.device, netemArguments(spec.up)), command(player.device, netemArguments(spec.down))];
}

/**
 * Puts a fresh netem that does nothing yet on the way out of each side. Only IP goes through it: if ARP were lost in
 * an outage too, the link would stay dead for up to a second longer than asked.
 */
export async function addNetem(sides: Sides): Promise<void> {
  const aroundNetem = ({ device }: Interface): string[] => [
    `qdisc add dev ${device} root handle 1: prio bands 2 priomap${' 0'.repeat(16)}`,
    `filter add dev ${device} parent 1: protocol ip u32 match u32 0 0 flowid 1:2`,
  ];
  await startTc()([...[sides.player, sides.relay].flatMap(aroundNetem), ...netemCommands('add', sides, perfectLink())]);
}

export async function changeNetem(sides: Sides, spec: LinkSpec): Promise<void> {
  await startTc()(netemCommands('change', sides, spec));
}

/** Changes netem once `isDue` says so, with a tc that is already running: to start one would make the change late. */
export async function changeNetemWhen(isDue: Promise<boolean>, sides: Sides, spec: LinkSpec): Promise<void> {
  const tc = startTc();
  await tc((await isDue) ? netemCommands('change', sides, spec) : []);
}

/** Also after an `addNetem` that stopped half-way, which is why a side with nothing on it is no error. */
export async function removeNetem({ player, relay }: Sides): Promise<void> {
  const input = [player, relay].map(({ device }) => `qdisc del dev ${device} root\n`).join('');
  await execa('tc', ['-force', '-batch', '-'], { input, reject: false });
}

export async function packetsInNetem(): Promise<number> {
  const qdiscs: { kind: string; qlen: number }[] = JSON.parse((await execa`tc -s -j qdisc show`).stdout);
  return qdiscs.reduce((sum, { kind, qlen }) => sum + (kind === 'netem' ? qlen : 0), 0);
}

/**
 * Passes what reaches the relay's port on the player side on to the relay, and returns the way to stop that. With NAT,
 * neither end needs a route, and so neither needs `NET_ADMIN`.
 */
export async function forward({ player, relay }: Sides, routes: readonly Route[]): Promise<() => Promise<void>> {
  const forwardWith = async (program: string): Promise<() => Promise<void>> => {
    const setRules = async (...rules: string[]): Promise<void> => {
      await startReading(program)(['*nat', ...rules, 'COMMIT']);
    };
    await setRules(
      ...routes.map(
        ({ protocol, host, port }) =>
          `-A PREROUTING -i ${player.device} -p ${protocol} --dport ${port} -j DNAT --to-destination ${host}`,
      ),
      `-A POSTROUTING -o ${relay.device} -j MASQUERADE`,
    );
    return () => setRules();
  };
  // Kernels have nftables or the older tables, and not always both.
  return forwardWith('iptables-nft-restore').catch(() => forwardWith('iptables-legacy-restore'));
}
