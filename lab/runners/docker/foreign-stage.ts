import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../exit.ts';
import type { ForeignPlan } from '../../plan/match-plan.ts';
import { PLAYERS_METHODS, SERVER_METHODS } from '../foreign/parts.ts';
import type { ForeignStage, RunningServer, SeatedPlayers, SeatRequest, ServerRequest } from '../foreign/stage.ts';
import type { ForeignPlayerPart } from './agent/foreign-player.ts';
import type { ForeignServerPart } from './agent/foreign-server.ts';
import { type Agents, reachAgents } from './agents.ts';
import { containerLinks, PATIENCE } from './container-stage.ts';
import { type ServiceChanges, startContainers } from './containers.ts';

type ForeignAgents = Agents<ForeignServerPart, ForeignPlayerPart>;

/** The nearest folder with a package.json, and its node_modules if that is a link to elsewhere. */
function foldersOf(folder: string): string[] {
  let root = folder;
  while (!existsSync(join(root, 'package.json')) && dirname(root) !== root) root = dirname(root);
  if (dirname(root) === root) return [folder];
  const modules = join(root, 'node_modules');
  return existsSync(modules) && realpathSync(modules) !== modules ? [root, realpathSync(modules)] : [root];
}

/** The game's files are read-only and at their usual paths, and the containers read them as the lab's user. */
function servicesFor(folder: string): ServiceChanges {
  const service = (module: string): object => ({
    command: ['dist/lab/runners/docker/agent/main.js', module],
    user: `${process.getuid?.()}:${process.getgid?.()}`,
    environment: { HOME: '/tmp' },
    volumes: foldersOf(folder)
      // Compose would read a dollar as the start of a variable.
      .map((path) => path.split('$').join('$$'))
      .map((path) => ({ type: 'bind', source: path, target: path, read_only: true })),
  });
  return { relay: service('foreign-server'), player: service('foreign-player') };
}

async function serve({ relay, clockLead }: ForeignAgents, request: ServerRequest): Promise<RunningServer> {
  const { methods } = await relay.open(request, ['ready', ...SERVER_METHODS, 'close']);
  return { ...methods, start: (origin) => methods.start(origin + clockLead) };
}

async function seat({ players, clockLead }: ForeignAgents, requests: readonly SeatRequest[]): Promise<SeatedPlayers> {
  const opening = requests.map((request, player) =>
    players[player].open(request, ['ready', ...PLAYERS_METHODS, 'close']),
  );
  const seats = (await Promise.all(opening)).map(({ methods }) => methods);
  const atEach = async (act: (seat: SeatedPlayers) => Promise<void>): Promise<void> => {
    await Promise.all(seats.map(act));
  };
  return {
    ready: () => atEach((one) => one.ready()),
    join: () => atEach((one) => one.join()),
    start: (origin) => atEach((one) => one.start(origin + clockLead)),
    stop: () => atEach((one) => one.stop()),
    finish: async () => (await Promise.all(seats.map((one) => one.finish()))).flat(),
    failure: () => Promise.race(seats.map((one) => one.failure())),
    close: () => atEach((one) => one.close()),
  };
}

/** The game's server takes the relay's container. Throws `InputError` if the containers cannot start. */
export async function containerForeignStage(
  plans: readonly ForeignPlan[],
  signal?: AbortSignal,
): Promise<ForeignStage> {
  if (process.env.ZEROLAG_IN_COMPOSE) {
    throw new InputError('`docker compose up` plays only games on ZeroLag. Use `zerolag run FILE --runner docker`.');
  }
  const count = plans.reduce((most, plan) => Math.max(most, plan.players.length), 1);
  const containers = await startContainers(count, signal, servicesFor(plans[0].game.folder));
  const agents = await reachAgents<ForeignServerPart, ForeignPlayerPart>(containers);
  try {
    await agents.relay.prepare({ host: agents.relayHost, patience: PATIENCE });
    return {
      score: await agents.players[0].prepare(null),
      patience: PATIENCE,
      links: containerLinks(agents),
      serve: (request) => serve(agents, request),
      seat: (requests) => seat(agents, requests),
      close: agents.close,
    };
  } catch (error) {
    await agents.close();
    throw error;
  }
}
