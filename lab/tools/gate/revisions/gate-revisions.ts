import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { group } from 'd3-array';
import { build } from 'esbuild';
import type { ChangeVerdict } from '../../../../reports/index.ts';
import { DEFAULT_TOLERANCE } from '../../../compare/compare-runs.ts';
import { worstVerdict } from '../../../compare/estimate.ts';
import { ExitCode } from '../../../exit.ts';
import { packagePath } from '../../../package-root.ts';
import { loadExperiment } from '../../../plan/experiment/experiment.ts';
import { type Workload, workloadsOf } from '../../../plan/experiment/workloads.ts';
import { bundleGame, loadGame } from '../../../plan/games/index.ts';
import type { MatchPlan } from '../../../plan/match-plan.ts';
import { withRecordedBots } from '../../recorded-bots.ts';
import { EXIT_CODE_OF } from '../gate.ts';
import { checkOut, sourceOf } from './checkout.ts';
import { type Heat, race, type WorkloadComparison } from './race.ts';
import { foreignCommands, record } from './workload.ts';

const DEFAULT_BUDGET = 100_000;

export interface RevisionOptions {
  /** The git revision that the working tree is compared with. */
  readonly base: string;
  /** The share by which a cost may rise. */
  readonly tolerance?: number;
  /** In ms. When it is spent, what is not yet clear is inconclusive. */
  readonly budget?: number;
  /** `PATH=VALUE`, as for `zerolag run --set`. */
  readonly set?: readonly string[];
  readonly signal?: AbortSignal;
}

export interface RevisionResult {
  readonly passed: boolean;
  readonly exitCode: ExitCode;
  readonly verdict: ChangeVerdict;
  readonly tolerance: number;
  /** Those whose game builds to the same code in both revisions are left out, and pass. */
  readonly workloads: readonly WorkloadComparison[];
}

/** Builds both revisions of one game, and records the commands of each of its workloads. */
async function heatsOf(game: string, workloads: Workload[], revision: string, scratch: string): Promise<Heat[]> {
  const sources = [await checkOut(sourceOf(game), revision, scratch), sourceOf(game)];
  const bundles = await Promise.all(sources.map(bundleGame));
  if (bundles[0] === bundles[1]) return [];
  const [base, current] = [join(scratch, 'base.mjs'), join(scratch, 'current.mjs')];
  await Promise.all([writeFile(base, bundles[0]), writeFile(current, bundles[1])]);
  const harness = join(scratch, 'harness.mjs');
  await build({
    entryPoints: [packagePath('dist/lab/tools/gate/revisions/contestant.js')],
    outfile: harness,
    bundle: true,
    format: 'esm',
  });
  const [before, after] = await Promise.all(sources.map((path) => loadGame(path)));
  const plans: MatchPlan[] = [];
  for (const { plan } of workloads) plans.push(await withRecordedBots(plan));
  return workloads.map(({ label }, index) => {
    const whole = record(plans[index], after);
    const foreign = foreignCommands(whole, before);
    const recording = { ...whole, commands: whole.commands.filter(({ type }) => !foreign.includes(type)) };
    const notes = foreign.map((name) => `${revision} cannot run today's "${name}" commands, so both go without them.`);
    return { label, base, current, harness, recording, notes };
  });
}

/** Measures the real CPU cost of an experiment's game in the working tree against a git revision of it. */
export async function gateRevisions(file: string, options: RevisionOptions): Promise<RevisionResult> {
  const { base, tolerance = DEFAULT_TOLERANCE, budget = DEFAULT_BUDGET, set = [] } = options;
  const spent = new AbortController();
  const timer = setTimeout(() => spent.abort(), budget);
  const scratch = await mkdtemp(join(tmpdir(), 'zerolag-gate-'));
  try {
    const byGame = group(
      await workloadsOf(await loadExperiment(file, { set, unthrottled: true })),
      ({ plan }) => plan.game,
    );
    const heats: Heat[] = [];
    for (const [game, workloads] of byGame) {
      heats.push(...(await heatsOf(game, workloads, base, await mkdtemp(join(scratch, 'game-')))));
    }
    const signal = AbortSignal.any([spent.signal, ...(options.signal ? [options.signal] : [])]);
    const workloads = await race(heats, { tolerance, signal });
    const verdict = worstVerdict(workloads.map((workload) => workload.verdict));
    const exitCode = EXIT_CODE_OF[verdict];
    return { passed: exitCode === ExitCode.ok, exitCode, verdict, tolerance, workloads };
  } finally {
    clearTimeout(timer);
    await rm(scratch, { recursive: true, force: true });
  }
}
