// Does a trend find a slow drift, and keep quiet about equal releases? Every run is played in sim, on seeds of its own.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range, transpose } from 'd3-array';
import { createRandom } from '../engine/index.ts';
import { gate, type Results, run, trend } from '../lab/index.ts';
import { packagePath } from '../lab/package-root.ts';

const SERIES = 20;
const RELEASES = 9;
const REPEATS = 4;
const STEP = 1.03;
/** The standard deviation of a machine's speed from one run to the next. */
const MACHINES = 0.03;

const EXPERIMENT = {
  game: './game.js',
  duration: '5s',
  warmup: '1s',
  device: 'mid-phone',
  network: { jitter: '10ms', loss: '1%' },
  matrix: { 'network.rtt': ['60ms', '280ms'] },
};

const gameCosting = (factor: number): string => `
import arena from ${JSON.stringify(packagePath('dist/clients/arena/index.js'))};
const scaled = (costs) => Object.fromEntries(Object.entries(costs).map(([name, cost]) => [name, cost * ${factor}]));
export default { ...arena, costs: (...given) => scaled(arena.costs(...given)) };`;

const folder = await mkdtemp(join(tmpdir(), 'zerolag-trend-trials-'));
let seed = 0;

/** A run for each series. One long run is cut into them, since starting a run costs more than its few matches. */
async function runsCosting(factor: number): Promise<Results[]> {
  await writeFile(join(folder, 'game.js'), gameCosting(factor));
  const options = { baseDir: folder, out: join(folder, 'run'), overwrite: true };
  const { results } = await run({ ...EXPERIMENT, repeats: SERIES * REPEATS, seed: ++seed }, options);
  console.error(`  release ${seed} of ${2 * RELEASES}`);
  return range(SERIES).map((series) => ({
    ...results,
    cells: results.cells.map((cell) => ({
      ...cell,
      matches: cell.matches.slice(series * REPEATS, (series + 1) * REPEATS),
    })),
  }));
}

async function allSeries(step: number): Promise<Results[][]> {
  const releases: Results[][] = [];
  while (releases.length < RELEASES) releases.push(await runsCosting(step ** releases.length));
  return transpose(releases);
}

const random = createRandom(1);

/** As on shared machines in real time: all the matches of a run cost more, or less, by one factor. */
function onAnotherMachine(results: Results): Results {
  const normal = Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());
  const copy = structuredClone(results);
  for (const { metrics } of copy.cells.flatMap(({ matches }) => matches)) {
    metrics.cpuMsPerSecond = (metrics.cpuMsPerSecond ?? 0) * (1 + MACHINES * normal);
  }
  return copy;
}

function report(text: string, holds: boolean): void {
  console.log(`${holds ? 'ok    ' : 'MISSED'} ${text}`);
  if (!holds) process.exitCode = 1;
}

try {
  const [equal, rising] = [await allSeries(1), await allSeries(STEP)];
  for (const [where, change] of [
    ['in sim', (results: Results) => results],
    ['on machines that differ', onAnotherMachine],
  ] as const) {
    const trends = (all: Results[][]) => all.map((runs) => trend(runs.map(change)));
    const alarms = trends(equal).filter(({ outcome }) => outcome !== 'steady').length;
    const found = trends(rising).filter(({ drifts }) =>
      drifts.some(({ metric }) => metric === 'cpuMsPerSecond'),
    ).length;
    report(`${where}: ${alarms} of ${SERIES} series of equal releases raised an alarm`, alarms <= SERIES / 20);
    report(`${where}: eight steps of 3% were found in ${found} of ${SERIES}`, found >= 0.9 * SERIES);
  }
  const gates = rising.flatMap((runs) => runs.slice(1).map((now, index) => gate(now, { baseline: runs[index] })));
  const caught = gates.filter(({ comparison }) => comparison?.verdict === 'worse').length;
  console.log(`A gate against the release before called ${caught} of those ${gates.length} steps worse.`);
} finally {
  await rm(folder, { recursive: true, force: true });
}
