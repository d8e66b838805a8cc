// The process that keeps a game's server for one match, with the gateway of each player's link.
import type { Span } from '../../../clients/internal.ts';
import { sleepUntil } from '../../host/waiting.ts';
import { GameServer } from './game-server.ts';
import { Gateway } from './gateway.ts';
import { servePart } from './part-process.ts';
import type { Bytes, RunningServer, ServerRequest } from './stage.ts';

export interface ServerProcess extends Omit<RunningServer, 'ready' | 'close'> {
  /** The gateways listen on `host`. The server has `limit` ms to start. */
  open(request: ServerRequest, host: string, limit: number): ReturnType<RunningServer['ready']>;
}

const server = new GameServer();
const never = new AbortController().signal;
let gateways: Gateway[] = [];
let measured: Span;
let readings: Promise<Bytes[][]>;

const read = (): Bytes[] => gateways.map((gateway) => gateway.bytes());
const between = (from: Bytes, to: Bytes): Bytes => ({ up: to.up - from.up, down: to.down - from.down });

servePart<ServerProcess>(
  {
    async open(request, host, limit) {
      measured = request.measured;
      gateways = Array.from({ length: request.match.players }, () => new Gateway());
      const url = await server.start(request, limit);
      return { url, gateways: await Promise.all(gateways.map((gateway) => gateway.listen(host))) };
    },
    async start(origin) {
      readings = Promise.all([0, measured.from, measured.to].map((at) => sleepUntil(origin + at, never).then(read)));
    },
    async finish() {
      const [atStart, atFrom, atTo] = await readings;
      return read().map((total, player) => ({
        measured: between(atFrom[player], atTo[player]),
        played: between(atStart[player], total),
        total,
        tunnels: [...gateways[player].tunnels],
        refused: [...gateways[player].refused],
      }));
    },
    failure: () => server.failure.happened,
  },
  () => {
    // Some servers wait for their connections to close.
    for (const gateway of gateways) gateway.close();
    return server.end();
  },
);
