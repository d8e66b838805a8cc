import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import type { Address } from '../../../../../netem/index.ts';
import { ProcessTree } from '../../../../host/process-tree.ts';
import type { ShellCommand } from '../../../../host/shell-command.ts';
import { openSockets } from '../../../../host/sockets.ts';
import type { NativePlan } from '../../../../plan/match-plan.ts';

/** In ms: a server that takes both protocols opens the second within this time. */
const SECOND_PROTOCOL = 2000;
const POLL = 50;

/**
 * Runs a native game's server, and waits until it listens on its `PORT`. The kernel is asked, and not the server, to
 * which a call from the lab would be one more player. `limit` is in ms.
 */
export async function startListening(
  command: ShellCommand,
  { game, settings }: Pick<NativePlan, 'game' | 'settings'>,
  limit: number,
): Promise<{ address: Address; tree: ProcessTree }> {
  const port = await getPort({ exclude: (await openSockets()).map((socket) => socket.port) });
  const { pid } = command.run(game.server, game.folder, {
    PORT: String(port),
    ZEROLAG_MATCH: JSON.stringify(settings),
  });
  const tree = new ProcessTree(pid);
  const deadline = performance.now() + limit;
  let otherDeadline = Number.POSITIVE_INFINITY;
  for (;;) {
    const lookedAt = performance.now();
    const onPort = (await openSockets()).filter((socket) => socket.port === port && socket.peerPort === null);
    const wanted = onPort.find(({ protocol }) => protocol === game.protocol);
    if (wanted) return { address: { host: wanted.host === '::1' ? '::1' : '127.0.0.1', port }, tree };
    if (onPort.length > 0) {
      otherDeadline = Math.min(otherDeadline, lookedAt + SECOND_PROTOCOL);
      const what = `listens on ${onPort[0].protocol}, but game.protocol is ${game.protocol}. Change one of them`;
      if (lookedAt > otherDeadline) throw command.error(what);
    }
    if (lookedAt > deadline) {
      const others = (await tree.sockets()).filter(({ peerPort }) => peerPort === null);
      const instead = others.map((socket) => `, but on ${socket.protocol} port ${socket.port}`).slice(0, 1);
      const remedy = 'It must listen on the port in the variable PORT of its environment';
      throw command.error(
        `did not listen on ${game.protocol} port ${port} within ${limit / 1000} s${instead}. ${remedy}`,
      );
    }
    await command.failure.unless(sleep(POLL));
  }
}
