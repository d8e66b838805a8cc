// What measuring costs a client: the lab's client and the public one play each other, at the same time on the same
// host, and the kernel counts the CPU time of each one's process. Linux only.
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { sum } from 'd3-array';
import { build } from 'esbuild';
import pLimit from 'p-limit';
import { sleepUntil } from '../lab/host/waiting.ts';
import { packagePath } from '../lab/package-root.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import { engineAliases } from '../lab/plan/games/index.ts';
import { onThisHost } from '../lab/runners/live/place.ts';
import { threadTime, workerThreads } from '../lab/runners/live/players/chromium/worker-threads.ts';
import type { ClientPage, PageRequest } from '../lab/runners/live/players/page.ts';
import { zeroLagPlace, zeroLagRunner } from '../lab/runners/live/zerolag-runner.ts';
import { checkBound } from './engine/bound.ts';

async function bundle(name: string): Promise<string> {
  const entryPoints = [packagePath('dist/bench/browser', name)];
  return (await build({ entryPoints, bundle: true, write: false, format: 'esm', alias: engineAliases })).outputFiles[0]
    .text;
}

/** Of each thread in a process's folder of them, in ms. */
async function cpuTimes(tasks: string): Promise<Map<string, number>> {
  const times = readdirSync(tasks).map(async (id) => [id, (await threadTime(`${tasks}/${id}`))?.running ?? 0] as const);
  return new Map(await Promise.all(times));
}

async function cpuPerSecond(tasks: string, from: number, to: number): Promise<number> {
  const before = await sleepUntil(from).then(() => cpuTimes(tasks));
  const after = await sleepUntil(to).then(() => cpuTimes(tasks));
  return (1000 * sum(after, ([id, time]) => time - (before.get(id) ?? 0))) / (to - from);
}

const settings = {
  gameOptions: { entities: 200 },
  network: { rtt: '80ms' },
  warmup: '8s',
  duration: '12s',
  // Single matches differ by more than the bound.
  repeats: 10,
};
const plans = (await (await loadExperiment({ runner: 'browser', ...settings })).cell(0)).plans();
const bareScripts = { page: await bundle('bare-page.js'), worker: await bundle('bare-worker.js') };
const place = await onThisHost({ ...(await zeroLagPlace(plans)), players: (kinds) => kinds.chromium(2), count: 2 });
const costs = { lab: [] as Promise<number>[], bare: [] as Promise<number>[] };
const oneAtATime = pLimit(1);
let barePlayer = 0;

async function open(request: PageRequest): Promise<ClientPage> {
  const isBare = request.plan.player === barePlayer;
  const browser = await place.players.browser();
  const before = await workerThreads(browser);
  const player = await place.players.open(isBare ? { ...request, scripts: bareScripts } : request);
  const thread = (await workerThreads(browser)).find((each) => !before.includes(each));
  if (!thread) throw new Error("the Worker's thread is not in /proc");
  const { from, to } = request.plan.measured;
  const tell = player.tell.bind(player);
  player.tell = (order) => {
    if (order.kind === 'start')
      costs[isBare ? 'bare' : 'lab'].push(cpuPerSecond(dirname(thread), order.origin + from, order.origin + to));
    return tell(order);
  };
  return player;
}

const players = { ...place.players, open: (request: PageRequest) => oneAtATime(open, request) };
const runner = await zeroLagRunner('browser', { ...place, players }, plans);
try {
  for (const [repeat, plan] of plans.entries()) {
    barePlayer = repeat % 2;
    const { failure } = await runner.play(plan);
    if (failure) throw new Error(failure);
  }
  const [lab, bare] = await Promise.all([Promise.all(costs.lab), Promise.all(costs.bare)]);
  console.log(`CPU ms a second, by match: measuring ${lab.map(Math.round)}; not measuring ${bare.map(Math.round)}`);
  checkBound("% of the client's CPU time that measuring takes", 100 * (1 - sum(bare) / sum(lab)), 'at most', 5);
} finally {
  await runner.close();
}
