// How near `tune` comes to the best settings, on problems small enough to play every combination.
// An argument keeps only the problems whose name holds it.
import { max, range } from 'd3-array';
import { judgeThresholds } from '../lab/measure/thresholds.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import type { ExperimentSettings } from '../lab/plan/experiment/schema.ts';
import { withRunners } from '../lab/run/runners.ts';
import { Scheduler } from '../lab/run/scheduler.ts';
import { tune } from '../lab/tools/tune/tune.ts';
import { checkBound } from './engine/bound.ts';

const TRIES = 10;
const REPEATS = 120;
/** The combinations play other people than any try, and more of them. */
const TRUTH = { seed: 1000, repeats: 300 };
const MATCH = {
  gameOptions: { entities: 0 },
  transport: 'udp',
  duration: '1s',
  warmup: '500ms',
  script: [{ command: 'shoot', every: '100ms' }],
} satisfies ExperimentSettings;

interface Problem {
  readonly settings: ExperimentSettings;
  /** Each setting's first value, last value, step and unit. */
  readonly vary: Record<string, readonly [number, number, number, string]>;
}

const evenly = (roundTrips: readonly number[], link: object = {}): ExperimentSettings['population'] =>
  roundTrips.map((rtt) => ({ share: `${100 / roundTrips.length}%`, network: { rtt: `${rtt}ms`, ...link } }));

const PROBLEMS: Record<string, Problem> = {
  'a peak, where more delay or timeout spoils matches too': {
    settings: {
      population: evenly([20, 40, 80, 120, 180, 260, 360, 520]),
      playable: ['cancelRate < 1%', 'inputLatency.p95 < 90ms', 'rollbackDepth.max < 19'],
    },
    vary: { 'engine.timeout': [50, 350, 50, 'ms'], 'engine.inputDelay': [0, 6, 1, ''] },
  },
  'a slope that a threshold cuts, with loss and jitter': {
    settings: {
      population: evenly(range(40, 640, 30), { jitter: '10ms', loss: '3%' }),
      playable: ['cancelRate < 1%'],
      thresholds: ['inputLatency.mean < 60ms'],
    },
    vary: { 'engine.timeout': [40, 240, 40, 'ms'], 'engine.inputDelay': [0, 7, 1, ''] },
  },
  'three settings': {
    settings: {
      population: evenly([30, 70, 130, 210, 330], { loss: '2%' }),
      playable: ['cancelRate < 1%', 'inputLatency.p95 < 100ms', 'rollbackDepth.max < 10'],
    },
    vary: {
      'engine.timeout': [50, 200, 50, 'ms'],
      'engine.inputDelay': [0, 6, 2, ''],
      'engine.stepRate': [30, 60, 15, ''],
    },
  },
};

/** The playable share of each combination that meets the thresholds, by its values. */
async function enumerate({ settings, vary }: Problem): Promise<{ shares: Map<string, number>; combinations: number }> {
  const axes = Object.entries(vary).map(([path, [from, to, step, unit]]) => [
    path,
    range(from, to + 1, step).map((value) => (unit ? value + unit : value)),
  ]);
  const experiment = await loadExperiment({ ...MATCH, ...settings, ...TRUTH, matrix: Object.fromEntries(axes) });
  const shares = new Map<string, number>();
  await withRunners(experiment, experiment.cells, {}, async (runners) => {
    const scheduler = new Scheduler([...runners.values()][0]);
    await scheduler.each(experiment.cells, async ({ index }) => {
      const { cell } = await scheduler.play(await experiment.cell(index));
      if (cell.status !== 'ok') throw new Error(`${cell.id} is ${cell.status}: ${cell.reasons[0]}`);
      const passes = judgeThresholds(experiment.thresholds, [cell]).every(({ outcome }) => outcome === 'passed');
      if (passes) shares.set(Object.values(cell.params).join(), cell.metrics.playableRate ?? 0);
    });
  });
  return { shares, combinations: experiment.cells.length };
}

for (const [name, problem] of Object.entries(PROBLEMS).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const { shares, combinations } = await enumerate(problem);
  const top = max(shares.values());
  if (top === undefined) throw new Error(`No combination meets the thresholds of: ${name}`);
  const near = [...shares.values()].filter((share) => share >= top - 0.02).length;
  console.log(`${name}: the best is ${(100 * top).toFixed(1)}%; ${near} of ${combinations} are within 2 points`);
  const vary = Object.entries(problem.vary).map(
    ([path, [from, to, step, unit]]) => `${path}=${from}${unit}..${to}${unit}:${step}${unit}`,
  );
  const tries: { isNear: boolean; matches: number }[] = [];
  for (let seed = 1; seed <= TRIES; seed++) {
    const experiment = { ...MATCH, ...problem.settings, repeats: REPEATS, seed };
    const [{ best, matches }] = await tune(experiment, { vary, maximize: 'playableRate', budget: '1h' });
    tries.push({ isNear: (shares.get(Object.values(best?.written ?? {}).join()) ?? -1) >= top - 0.02, matches });
  }
  checkBound('tries within 2 points of the best', tries.filter(({ isNear }) => isNear).length, 'at least', 9);
  const most = max(tries, ({ matches }) => matches) ?? 0;
  checkBound("the most matches, as a share of every combination's", most / (combinations * REPEATS), 'at most', 0.25);
}
