// Is the gate neither flaky nor blind? gate-trials.js [cost] [sim] [--tries N] [--busy N]
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { extent, max, median } from 'd3-array';
import { packagePath } from '../lab/package-root.ts';
import { runExperiment } from '../lab/run/run.ts';
import { compareRuns, gate, gateRevisions } from '../lab/tools/gate/index.ts';
import type { ChangeVerdict, Results } from '../reports/index.ts';
import { committedArena, EDITS } from './gate-trials/planted.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tries: { type: 'string', default: '20' },
    busy: { type: 'string', default: String(availableParallelism()) },
  },
});
const tries = Number(values.tries);
const LONGEST = 120_000;

function count(verdicts: readonly ChangeVerdict[], ...such: ChangeVerdict[]): number {
  return verdicts.filter((verdict) => such.includes(verdict)).length;
}

function report(text: string, holds: boolean): void {
  console.log(`${holds ? 'ok    ' : 'MISSED'} ${text}`);
  if (!holds) process.exitCode = 1;
}

function reportUnchanged(name: string, verdicts: readonly ChangeVerdict[]): void {
  const [passed, worse] = [count(verdicts, 'same', 'better'), count(verdicts, 'worse')];
  report(`${name}: passed ${passed} of ${tries}, judged worse ${worse}`, passed >= 0.9 * tries && worse <= tries / 20);
}

async function costTrials(experiment: string): Promise<ChangeVerdict[]> {
  const trials: { verdict: ChangeVerdict; took: number; step: number | undefined }[] = [];
  while (trials.length < tries) {
    const started = performance.now();
    const { verdict, workloads } = await gateRevisions(experiment, { base: 'HEAD', set: ['game=./game.js'] });
    const [{ rounds, changes }] = workloads;
    trials.push({ verdict, took: performance.now() - started, step: changes[0]?.relative });
    console.error(`  try ${trials.length}: ${verdict} after ${rounds} rounds`);
  }
  const [low, high] = extent(trials, ({ step }) => step).map((share = 0) => (100 * share).toFixed(1));
  const [usual = 0, longest = 0] = [median(trials, ({ took }) => took), max(trials, ({ took }) => took)];
  const times = `median ${(usual / 1000).toFixed(1)} s, longest ${(longest / 1000).toFixed(1)} s`;
  report(`step's change read as ${low}% to ${high}%; ${times}; load ${loadavg()[0].toFixed(1)}`, longest <= LONGEST);
  return trials.map(({ verdict }) => verdict);
}

/** Threads that allocate without pause, so that they fight for the caches as well as for the cores. */
function keepBusy(threads: number): () => Promise<unknown> {
  const churn = 'const held = []; for (let i = 0; ; i++) held[i % 4096] = new Array(512).fill(i);';
  const workers = Array.from({ length: threads }, () => new Worker(churn, { eval: true }));
  return () => Promise.all(workers.map((worker) => worker.terminate()));
}

async function cost(folder: string): Promise<void> {
  const { game, experiment } = await committedArena(join(folder, 'repository'));
  const calm = keepBusy(Number(values.busy));
  try {
    await writeFile(game, EDITS.harmless);
    reportUnchanged('a build against its equal', await costTrials(experiment));
    await writeFile(game, EDITS.tenthSlower);
    const caught = count(await costTrials(experiment), 'worse');
    report(`a step 10% slower: caught ${caught} of ${tries}`, caught >= 0.9 * tries);
  } finally {
    await calm();
  }
}

async function sim(folder: string): Promise<void> {
  const play = async (...set: string[]): Promise<Results> => {
    const options = { set, out: join(folder, 'run'), overwrite: true };
    return (await runExperiment(packagePath('examples/release-gate.yaml'), options)).stored.results();
  };
  const reseeded: ChangeVerdict[] = [];
  const halved: ChangeVerdict[] = [];
  // Each try has a baseline of its own: with one for all, its luck would decide every try.
  let baseline = await play('seed=1');
  for (let seed = 2; reseeded.length < tries; seed++) {
    const run = await play(`seed=${seed}`);
    reseeded.push((['same', 'worse', 'worse', 'inconclusive'] as const)[gate(run, { baseline }).exitCode]);
    halved.push(compareRuns(await play(`seed=${seed}`, 'engine.timeout=100ms'), baseline).verdict);
    console.error(`  try ${reseeded.length}: another seed ${reseeded.at(-1)}, half the timeout ${halved.at(-1)}`);
    baseline = run;
  }
  reportUnchanged('sim, another seed', reseeded);
  report(
    `sim, another seed and half the timeout: caught ${count(halved, 'worse')} of ${tries}`,
    count(halved, 'worse') === tries,
  );
}

const folder = await mkdtemp(join(tmpdir(), 'zerolag-gate-trials-'));
try {
  for (const [name, trials] of Object.entries({ cost, sim })) {
    if (positionals.length === 0 || positionals.includes(name)) await trials(folder);
  }
} finally {
  await rm(folder, { recursive: true, force: true });
}
