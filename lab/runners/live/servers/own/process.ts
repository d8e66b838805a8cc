// The process that keeps a game's own server for one match, with the gateway of each player's link.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Span } from '../../../../../clients/internal.ts';
import { serveParent } from '../../../../host/child.ts';
import { epochNow } from '../../../../host/waiting.ts';
import { type Bytes, type GatewayReport, SERVER_TIME_TO, TIME_TO_SHOW } from '../../foreign-record.ts';
import type { Server, Supplier } from '../../parts.ts';
import { followTraffic, type TrafficUpTo } from '../traffic.ts';
import { Endpoints } from './datagrams/endpoints.ts';
import { DatagramGateway } from './datagrams/gateway.ts';
import { GameServer, type ServerCommand } from './game-server.ts';
import { Gateway } from './gateway.ts';

interface OwnServerRequest extends ServerCommand {
  readonly measured: Span;
  /** By player; null for one who is not throttled. */
  readonly workerPreludes: readonly (string | null)[];
  /** Where the gateways listen. */
  readonly host: string;
  readonly patience: number;
}

export type OwnServers = Supplier<OwnServerRequest, Server<GatewayReport[]>>;

const server = new GameServer();
const endpoints = new Endpoints(() => server.udpSockets());
let gateways: { tcp: Gateway; udp: DatagramGateway }[] = [];

const added = (one: Bytes, other: Bytes): Bytes => ({ up: one.up + other.up, down: one.down + other.down });
const read = (): Bytes[] => gateways.map(({ tcp, udp }) => added(tcp.bytes(), udp.bytes()));

function gatewaysOf(workerPrelude: string | null, player: number): (typeof gateways)[number] {
  const fail = (what: string): void => server.failure.report(new Error(`player ${player}'s page ${what}`));
  const udp = new DatagramGateway(endpoints, fail);
  return {
    udp,
    tcp: new Gateway(workerPrelude, (destination) => udp.leadQuicTo(destination).catch(server.failure.report)),
  };
}

/** Some servers wait for their connections to close. */
function close(): Promise<void> {
  for (const gateway of gateways.flatMap(({ tcp, udp }) => [tcp, udp])) gateway.close();
  return server.end();
}

async function open(request: OwnServerRequest): Promise<Server<GatewayReport[]>> {
  const { measured, host, patience } = request;
  gateways = request.workerPreludes.map(gatewaysOf);
  const url = server.start(request, patience * SERVER_TIME_TO.listen);
  url.catch(server.failure.report);
  let trafficUpTo: Promise<TrafficUpTo>;
  let totals: Bytes[];
  return {
    admit: async (player, transport) => ({
      ticket: await url,
      to: await gateways[player][transport === 'websocket' ? 'tcp' : 'udp'].listen(host),
    }),
    async start() {
      const origin = epochNow() + patience * SERVER_TIME_TO.start;
      trafficUpTo = followTraffic(read, origin, measured);
      return origin;
    },
    failure: () => server.failure.happened,
    async finished() {
      totals = await sleep(patience * TIME_TO_SHOW).then(read);
    },
    async report() {
      return (await trafficUpTo)(totals).map((traffic, player) => ({
        ...traffic,
        total: totals[player],
        udpBytesDown: gateways[player].udp.bytes().down,
        tunnels: [...gateways[player].tcp.tunnels],
        refused: [...gateways[player].tcp.refused],
      }));
    },
    close,
  };
}

serveParent({ open }, close);
