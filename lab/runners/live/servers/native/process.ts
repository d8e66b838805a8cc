// The process that keeps a native game's server for one match, with the gateway of each player's link.
import type { Span } from '../../../../../clients/internal.ts';
import { serveParent } from '../../../../host/child.ts';
import { ShellCommand } from '../../../../host/shell-command.ts';
import { epochNow, sleepUntil } from '../../../../host/waiting.ts';
import type { NativePlan } from '../../../../plan/match-plan.ts';
import { followProcess } from '../../follow-process.ts';
import { type Bytes, SERVER_TIME_TO } from '../../foreign-record.ts';
import type { NativeServerReport, ProcessReport } from '../../native-record.ts';
import type { Server, Supplier } from '../../parts.ts';
import { followTraffic, type TrafficUpTo } from '../traffic.ts';
import { type NativeGateway, openGateway } from './gateway.ts';
import { startListening } from './listening.ts';

interface NativeServerRequest extends Pick<NativePlan, 'game' | 'settings'> {
  readonly measured: Span;
  /** The match time by which something of each player must have come through its link. */
  readonly heardBy: number;
  /** Where the gateways listen. */
  readonly host: string;
  readonly patience: number;
}

export type NativeServers = Supplier<NativeServerRequest, Server<NativeServerReport>>;

const command = new ShellCommand('the server');
const gateways: NativeGateway[] = [];

const read = (): Bytes[] => gateways.map(({ bytes }) => ({ ...bytes }));

/** Some servers wait for their connections to close. */
function close(): Promise<void> {
  for (const gateway of gateways.splice(0)) gateway?.close();
  return command.end();
}

/** A long match need not be played to its end to find this out. */
function checkHeard(): void {
  const silent = read().findIndex(({ up, down }) => up + down === 0);
  if (silent < 0) return;
  const remedy = 'Its client must connect to HOST and PORT of its environment';
  command.failure.report(new Error(`nothing has crossed player ${silent}'s link. ${remedy}`));
}

async function open(request: NativeServerRequest): Promise<Server<NativeServerReport>> {
  const { game, measured, heardBy, host, patience } = request;
  const listening = startListening(command, request, patience * SERVER_TIME_TO.listen);
  listening.catch(command.failure.report);
  let trafficUpTo: Promise<TrafficUpTo>;
  let following: Promise<ProcessReport>;
  return {
    async admit(player) {
      gateways[player] = await openGateway(game.protocol, host, (await listening).address);
      return { ticket: '', to: gateways[player].address };
    },
    async start() {
      const { tree } = await listening;
      tree.usage();
      const origin = epochNow() + patience * SERVER_TIME_TO.start;
      trafficUpTo = followTraffic(read, origin, measured);
      following = followProcess(command, tree, { measured, freezes: [] }, origin);
      following.catch(command.failure.report);
      sleepUntil(origin + heardBy).then(checkHeard);
      return origin;
    },
    failure: () => command.failure.happened,
    finished: async () => void (await following),
    async report() {
      const traffic = (await trafficUpTo)(read());
      return { ...(await following), port: (await listening).address.port, traffic };
    },
    close,
  };
}

serveParent({ open }, close);
