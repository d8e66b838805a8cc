import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import type { Address } from '../../../../../netem/index.ts';
import { ShellCommand } from '../../../../host/shell-command.ts';
import { udpSocketsOf } from '../../../../host/udp-sockets.ts';
import { destinationOf, fillIn } from '../../../../plan/destination.ts';
import type { ForeignGame, ForeignPlan } from '../../../../plan/match-plan.ts';

export interface ServerCommand extends Omit<ForeignGame, 'scripts'> {
  readonly match: ForeignPlan['settings'];
}

async function isListening(address: Address): Promise<boolean> {
  const socket = connect({ ...address, autoSelectFamily: true });
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** The server of a game in a page. */
export class GameServer extends ShellCommand {
  /** The addresses that its UDP sockets are bound to now. */
  udpSockets = async (): Promise<Address[]> => [];

  constructor() {
    super('the server');
  }

  /** Returns the page's URL once something listens there. `limit` is in ms. */
  async start({ server, url: written, folder, match }: ServerCommand, limit: number): Promise<string> {
    const port = await getPort();
    const url = fillIn(written, 'PORT', port);
    const address = destinationOf(new URL(url)) as Address;
    if (await isListening(address)) {
      throw new Error(
        `port ${address.port} is in use before the server has started. Stop what listens there, or use $PORT`,
      );
    }
    const { pid } = this.run(server, folder, { PORT: String(port), ZEROLAG_MATCH: JSON.stringify(match) });
    this.udpSockets = udpSocketsOf(pid);
    const deadline = performance.now() + limit;
    while (!(await this.failure.unless(isListening(address)))) {
      if (performance.now() > deadline) {
        const remedy = 'It must listen on the port in `game.url`; $PORT there is the variable PORT of its environment';
        throw this.error(`did not listen on port ${address.port} within ${limit / 1000} s. ${remedy}`);
      }
      await sleep(50);
    }
    return url;
  }
}
