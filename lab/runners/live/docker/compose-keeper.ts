// Owns the containers of one run. It is a process of its own, in its own session, so that it removes them however the
// lab ends: Ctrl-C does not reach it, and it outlives `kill -9`.
import { execa, sendMessage } from 'execa';
import { packagePath } from '../../../package-root.ts';
import { AGENT_PORT, ROLES, type Role } from './agent.ts';
import type { ServiceChanges } from './containers.ts';
import { GAME_DOCKERFILE } from './game-image.ts';

export type KeeperReport = { containers: { role: Role; address: string }[] } | { failure: string };

/** In ms. An engine that hangs must not keep a run from its report. A build may take as long as its downloads. */
const ENGINE_LIMIT = 300_000;

const project = process.env.COMPOSE_PROJECT_NAME as string;
const changes: ServiceChanges = JSON.parse(process.argv[2]);
const gameImage: string | undefined = process.argv[3];
/** The user's image with the agent in it. The lab's own image has the project's name. */
const layered = `${project}-game`;
const released = new AbortController();
const release = (): void => released.abort();
process.on('disconnect', release).on('SIGTERM', release).on('SIGINT', release);
if (!process.connected) release();

const docker = execa({ cwd: packagePath(), windowsHide: true, timeout: ENGINE_LIMIT });
const compose = ['compose', '--project-name', project, '--file', 'docker-compose.yml'];

async function start(): Promise<KeeperReport> {
  const building = docker({ cancelSignal: released.signal, timeout: 0 });
  await building`docker ${compose} build lab`;
  if (gameImage) {
    const images = ['--build-arg', `LAB=${project}`, '--build-arg', `GAME=${gameImage}`];
    await building({ input: GAME_DOCKERFILE })`docker build --tag ${layered} ${images} -`;
  }
  const imageOf = (role: Role): string => (gameImage && role !== 'hop' ? layered : project);
  released.signal.throwIfAborted();
  // Only a lab outside Docker needs ports. `up` is never cancelled: `down` could miss a container still being made.
  const services = Object.fromEntries(
    ROLES.map((role) => [role, { ...changes[role], image: imageOf(role), ports: [`127.0.0.1::${AGENT_PORT}`] }]),
  );
  await docker({ input: JSON.stringify({ services }) })`docker ${compose} --file - up --detach ${ROLES}`;
  const format = '{{.Label "com.docker.compose.service"}} {{.Ports}}';
  const { stdout } = await docker`docker ps --filter label=com.docker.compose.project=${project} --format ${format}`;
  const containers = [...stdout.matchAll(/^(\w+) (\S+)->/gm)].map(([, role, address]) => ({
    role: role as Role,
    address,
  }));
  return { containers };
}

const report = await start().catch((error: Error): KeeperReport => ({ failure: error.message }));
await sendMessage(report).catch(release);
if (!released.signal.aborted) await new Promise((resolve) => released.signal.addEventListener('abort', resolve));
await docker`docker ${compose} down --timeout 1 --rmi all`;
if (gameImage) await docker`docker image rm --force ${layered}`;
process.exit();
