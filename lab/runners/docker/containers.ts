import { randomBytes } from 'node:crypto';
import { resolve4 } from 'node:dns/promises';
import { execaNode } from 'execa';
import { InputError } from '../../exit.ts';
import { notify } from '../../host/notices.ts';
import { packagePath } from '../../package-root.ts';
import { AGENT_PORT, ROLES, type Role } from './agent/protocol.ts';
import type { KeeperReport } from './compose-keeper.ts';
import { composeVersion, engineVersion, unavailable } from './prerequisites.ts';

const QUIET_START_MS = 15_000;
const LINES_OF_FAILURE = 25;

export interface Containers {
  /** Where each agent listens, as HOST:PORT. */
  readonly addresses: Record<Role, string[]>;
  readonly token: string | undefined;
  /** Absent where the containers are not the lab's to remove. */
  readonly remove?: () => Promise<void>;
}

/** What is laid over the services of docker-compose.yml. */
export type ServiceChanges = Partial<Record<Role, object>>;

function byRole(addressesOf: (role: Role) => string[]): Containers['addresses'] {
  return { relay: addressesOf('relay'), hop: addressesOf('hop'), player: addressesOf('player') };
}

/** Under `docker compose up` the lab is a container too, and finds the others by name. */
async function neighbours(players: number): Promise<Containers> {
  const hosts = await Promise.all(ROLES.map((role) => resolve4(role)));
  const addresses = byRole((role) => hosts[ROLES.indexOf(role)].map((host) => `${host}:${AGENT_PORT}`));
  if (addresses.player.length < players) {
    throw new InputError(
      `The experiment has ${players} players, but Compose started ${addresses.player.length}. Set ZEROLAG_PLAYERS=${players}.`,
    );
  }
  return { addresses, token: process.env.ZEROLAG_AGENT_TOKEN };
}

/** A Compose project with a name, networks, image and ports of its own, so that runs at once do not collide. */
async function ownProject(players: number, changes: ServiceChanges, signal?: AbortSignal): Promise<Containers> {
  await engineVersion();
  await composeVersion();
  const project = `zerolag-${randomBytes(4).toString('hex')}`;
  const token = randomBytes(16).toString('hex');
  const keeper = execaNode(packagePath('dist/lab/runners/docker/compose-keeper.js'), [JSON.stringify(changes)], {
    env: { COMPOSE_PROJECT_NAME: project, ZEROLAG_PLAYERS: String(players), ZEROLAG_AGENT_TOKEN: token },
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
  const remove = async (): Promise<void> => {
    release();
    const { failed, stderr } = await keeper;
    if (failed) notify(`${stderr}\nTo remove the containers: docker compose -p ${project} down --rmi all`);
  };

  const notice = 'Building the image and starting the containers. The first time takes a few minutes.';
  const timer = setTimeout(() => notify(notice), QUIET_START_MS);
  signal?.addEventListener('abort', release);
  if (signal?.aborted) release();
  const report = (await keeper.getOneMessage().catch((error: Error) => ({ failure: error.message }))) as KeeperReport;
  clearTimeout(timer);
  signal?.removeEventListener('abort', release);
  if ('failure' in report) {
    await remove();
    if (signal?.aborted) throw new InputError('Interrupted before any cell ran.');
    const lastLines = report.failure.split('\n').slice(-LINES_OF_FAILURE).join('\n');
    throw unavailable(`Docker could not start the containers:\n${lastLines}`, 'Mend what Docker names above.');
  }
  const addresses = byRole((role) => report.containers.filter((one) => one.role === role).map((one) => one.address));
  return { addresses, token, remove };
}

/** One relay, and a hop and a browser's container for each player. */
export function startContainers(
  players: number,
  signal?: AbortSignal,
  changes: ServiceChanges = {},
): Promise<Containers> {
  return process.env.ZEROLAG_IN_COMPOSE ? neighbours(players) : ownProject(players, changes, signal);
}
