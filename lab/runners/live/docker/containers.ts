import { randomBytes } from 'node:crypto';
import { resolve4 } from 'node:dns/promises';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { InputError } from '../../../exit.ts';
import type { Cleanup } from '../../../host/cleanup.ts';
import { notify } from '../../../host/notices.ts';
import { packagePath } from '../../../package-root.ts';
import type { PlaceRequest } from '../place.ts';
import { AGENT_PORT, ROLES, type Role } from './agent.ts';
import type { KeeperReport } from './compose-keeper.ts';
import { composeVersion, engineVersion, unavailable } from './prerequisites.ts';

const QUIET_START_MS = 15_000;
const LINES_OF_FAILURE = 25;

export interface Containers {
  /** Where each agent listens, as HOST:PORT. */
  readonly addresses: Record<Role, string[]>;
  readonly token: string;
}

export type ContainersRequest = Pick<PlaceRequest<unknown, unknown>, 'count' | 'folder' | 'image' | 'signal'>;

/** What is laid over the services of docker-compose.yml. */
export type ServiceChanges = Partial<Record<Role, object>>;

/** The nearest folder with a package.json, and its node_modules if that is a link to elsewhere. */
function foldersOf(folder: string): string[] {
  let root = folder;
  while (!existsSync(join(root, 'package.json')) && dirname(root) !== root) root = dirname(root);
  if (dirname(root) === root) return [folder];
  const modules = join(root, 'node_modules');
  return existsSync(modules) && realpathSync(modules) !== modules ? [root, realpathSync(modules)] : [root];
}

/** The game's files are read-only and at their usual paths, and the containers read them as the lab's user. */
function sharing(folder: string): ServiceChanges {
  const service = {
    user: `${process.getuid?.()}:${process.getgid?.()}`,
    environment: { HOME: '/tmp' },
    volumes: foldersOf(folder)
      // Compose would read a dollar as the start of a variable.
      .map((path) => path.split('$').join('$$'))
      .map((path) => ({ type: 'bind', source: path, target: path, read_only: true })),
  };
  return { relay: service, player: service };
}

function byRole(addressesOf: (role: Role) => string[]): Containers['addresses'] {
  return { relay: addressesOf('relay'), hop: addressesOf('hop'), player: addressesOf('player') };
}

/** Under `docker compose up` the lab is a container too, and finds the others by name. */
async function neighbours({ count: players, folder }: ContainersRequest): Promise<Containers> {
  if (folder) {
    throw new InputError('`docker compose up` plays only games on ZeroLag. Use `zerolag run FILE --runner docker`.');
  }
  const hosts = await Promise.all(ROLES.map((role) => resolve4(role)));
  const addresses = byRole((role) => hosts[ROLES.indexOf(role)].map((host) => `${host}:${AGENT_PORT}`));
  if (addresses.player.length < players) {
    throw new InputError(
      `The experiment has ${players} players, but Compose started ${addresses.player.length}. Set ZEROLAG_PLAYERS=${players}.`,
    );
  }
  return { addresses, token: process.env.ZEROLAG_AGENT_TOKEN ?? '' };
}

/** A Compose project with a name, networks, image and ports of its own, so that runs at once do not collide. */
async function ownProject({ count, folder, image, signal }: ContainersRequest, cleanup: Cleanup): Promise<Containers> {
  await engineVersion();
  await composeVersion();
  const project = `zerolag-${randomBytes(4).toString('hex')}`;
  const token = randomBytes(16).toString('hex');
  const changes = folder ? sharing(folder) : {};
  const args = [JSON.stringify(changes), ...(image ? [image] : [])];
  const keeper = execaNode(packagePath('dist/lab/runners/live/docker/compose-keeper.js'), args, {
    env: { COMPOSE_PROJECT_NAME: project, ZEROLAG_PLAYERS: String(count), ZEROLAG_AGENT_TOKEN: token },
    ipc: true,
    nodeOptions: [],
    stdin: 'ignore',
    detached: true,
    cleanup: false,
    reject: false,
    windowsHide: true,
  });
  const release = (): void => {
    if (keeper.connected) keeper.disconnect();
  };
  cleanup.defer('the containers', async () => {
    release();
    const { failed, stderr } = await keeper;
    if (failed) throw new Error(`${stderr}\nTo remove them: docker compose -p ${project} down --rmi all`);
  });

  const notice = 'Building the image and starting the containers. The first time takes a few minutes.';
  const timer = setTimeout(() => notify(notice), QUIET_START_MS);
  signal?.addEventListener('abort', release);
  if (signal?.aborted) release();
  const report = (await keeper.getOneMessage().catch((error: Error) => ({ failure: error.message }))) as KeeperReport;
  clearTimeout(timer);
  signal?.removeEventListener('abort', release);
  if ('failure' in report) {
    if (signal?.aborted) throw new InputError('Interrupted before any cell ran.');
    const lastLines = report.failure.split('\n').slice(-LINES_OF_FAILURE).join('\n');
    throw unavailable(`Docker could not start the containers:\n${lastLines}`, 'Mend what Docker names above.');
  }
  const addresses = byRole((role) => report.containers.filter((one) => one.role === role).map((one) => one.address));
  return { addresses, token };
}

export function startContainers(request: ContainersRequest, cleanup: Cleanup): Promise<Containers> {
  return process.env.ZEROLAG_IN_COMPOSE ? neighbours(request) : ownProject(request, cleanup);
}
