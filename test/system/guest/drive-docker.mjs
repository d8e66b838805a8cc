// Runs under with-docker, in a folder with matrix.yaml, short.yaml, job.json and a native game, and writes what it saw to seen.json.
// All is in one job, since the guest takes long to boot.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaNode } from 'execa';
import { packagePath } from '../../../dist/lab/package-root.js';
import { runJob } from './run-job.mjs';

// Each container takes the guest seconds to start, so a run that never plays has one player.
const ALONE = ['players=[{}]'];
const CONTAINERS_OF_BOTH_RUNS = 5 + 3;
const PROJECT = 'com.docker.compose.project';

const lines = async (...args) => (await execa('docker', args, { lines: true })).stdout;
const outcome = ({ exitCode, all, durationMs }) => ({ exitCode, output: all, seconds: durationMs / 1000 });

function startRun(out, file = 'matrix.yaml', sets = []) {
  const args = ['run', file, '--runner', 'docker', '--out', out, ...sets.flatMap((set) => ['--set', set])];
  // A group of its own, as a terminal gives each command.
  return execaNode(packagePath('dist/lab/cli/main.js'), args, { all: true, reject: false, detached: true });
}

async function newContainers(earlier, runs) {
  while (runs.every((run) => run.exitCode === null)) {
    const ids = (await lines('ps', '--quiet', '--filter', 'name=zerolag-')).filter((id) => !earlier.includes(id));
    if (ids.length >= CONTAINERS_OF_BOTH_RUNS) return JSON.parse((await lines('inspect', ...ids)).join(''));
    await sleep(2000);
  }
  return [];
}

async function leftOf(project) {
  const label = ['--quiet', '--filter', `label=${PROJECT}=${project}`];
  return [
    ...(await lines('ps', '--all', ...label)),
    ...(await lines('network', 'ls', ...label)),
    ...(await lines('images', '--quiet', project)),
  ];
}

/** Two runs start at once, and one gets Ctrl-C as soon as the containers of both are up. */
async function twoRuns() {
  const earlier = await lines('ps', '--quiet');
  const runs = [startRun('whole'), startRun('interrupted', 'matrix.yaml', ALONE)];
  const containers = await newContainers(earlier, runs);
  if (runs[1].exitCode === null) process.kill(-runs[1].pid, 'SIGINT');
  const [whole, interrupted] = (await Promise.all(runs)).map(outcome);
  const projects = [...new Set(containers.map(({ Config }) => Config.Labels[PROJECT]))];
  const leftovers = (await Promise.all(projects.map(leftOf))).flat();
  return { whole, interrupted, containers, projects, leftovers };
}

async function composeUp() {
  const env = {
    COMPOSE_PROJECT_NAME: `zerolag-up-${process.pid}`,
    ZEROLAG_EXPERIMENTS: resolve('.'),
    ZEROLAG_EXPERIMENT: 'short.yaml',
    ZEROLAG_RUNS: resolve('up'),
  };
  const compose = execa({ cwd: packagePath(), env, all: true, reject: false, timeout: 400_000 });
  const up = await compose`docker compose up`;
  await compose`docker compose down --timeout 1 --rmi all`;
  return outcome(up);
}

async function otherNetcode() {
  const players = 'players=[{ network: { rtt: 40ms } }, { network: { rtt: 200ms } }]';
  const sets = [players, 'network.loss=0%', 'duration=4s', 'thresholds=[]', 'device.frameRate=10'];
  const run = outcome(await startRun('other-netcode', packagePath('examples/peerjs/experiment.yaml'), sets));
  return { ...run, leftovers: await lines('ps', '--all', '--quiet', '--filter', 'name=zerolag-') };
}

/** The image has the game's files and its runtime in a folder of its own, and no Node that the lab could use. */
async function nativeGame() {
  const input = `FROM ${process.env.ZEROLAG_BASE_IMAGE ?? 'node:24-bookworm-slim'}
    COPY *.mjs /game/
    RUN rm -rf /opt/zerolag && mv "$(command -v node)" /game/runtime
    ENTRYPOINT ["false"]`;
  await execa({ input })`docker build --tag own-game:test --file - .`;
  const run = outcome(await startRun('native', 'e.json'));
  const images = await lines('images', '--format', '{{.Repository}}');
  await execa`docker image rm --force own-game:test`;
  return { ...run, images };
}

/** The first index runs twice, as after an eviction. */
async function kubernetesJob() {
  return (await runJob(JSON.parse(readFileSync('job.json', 'utf8')), [0, 1, 0], 'volumes')).map(outcome);
}

/** Takes netem out of the kernel until its next boot, which only the guest's may suffer. */
async function withoutNetem() {
  if (!process.env.WITH_DOCKER_GUEST) return null;
  writeFileSync('/proc/sys/kernel/modprobe', '/bin/false');
  await execa`rmmod sch_netem`;
  const run = outcome(await startRun('refused', 'matrix.yaml', ALONE));
  return { ...run, leftovers: await lines('ps', '--all', '--quiet') };
}

const seen = {
  ...(await twoRuns()),
  up: await composeUp(),
  otherNetcode: await otherNetcode(),
  native: await nativeGame(),
  job: await kubernetesJob(),
  withoutNetem: await withoutNetem(),
};
writeFileSync('seen.json', JSON.stringify(seen));
