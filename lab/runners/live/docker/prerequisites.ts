import { execa } from 'execa';
import { InputError } from '../../../exit.ts';

const ANSWER_TIMEOUT_MS = 30_000;

/** Says why the docker runner cannot work. It never falls back by itself: another runner gives other figures. */
export function unavailable(cause: string, remedy: string): InputError {
  return new InputError(`${cause}\n${remedy} Or use \`--runner browser\`, which needs neither Docker nor netem.`);
}

async function askDocker(...args: string[]): Promise<{ answer: string } | { complaint: string }> {
  const result = await execa('docker', args, { reject: false, timeout: ANSWER_TIMEOUT_MS });
  if (result.code === 'ENOENT') {
    throw unavailable('Docker is not installed.', 'Install it from https://docs.docker.com/get-docker/.');
  }
  return result.failed ? { complaint: result.stderr.trim() || `${result.shortMessage}` } : { answer: result.stdout };
}

/** The version of a Docker engine that answers and runs Linux containers. */
export async function engineVersion(): Promise<string> {
  const reply = await askDocker('version', '--format', '{{.Server.Os}} {{.Server.Version}}');
  if ('complaint' in reply) {
    throw unavailable(`No Docker engine answers: ${reply.complaint}`, 'Start Docker, and check that you may use it.');
  }
  const [system, version] = reply.answer.split(' ');
  if (system !== 'linux') {
    throw unavailable(`Docker runs ${system} containers, which have no netem.`, 'Switch it to Linux containers.');
  }
  return version;
}

export async function composeVersion(): Promise<string> {
  const reply = await askDocker('compose', 'version', '--short');
  if ('answer' in reply) return reply.answer;
  throw unavailable('Docker has no Compose plug-in.', 'Install it from https://docs.docker.com/compose/install/.');
}
