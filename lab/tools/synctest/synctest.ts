import { extname } from 'node:path';
import { type Game, type Replay, type SyncFault, stepLength, syncTest } from '../../../engine/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { type Experiment, type LoadOptions, loadExperiment } from '../../plan/experiment/experiment.ts';
import { type Workload, workloadsOf } from '../../plan/experiment/workloads.ts';
import { describeGameError, loadGame } from '../../plan/games/index.ts';
import { withRecordedBots } from '../recorded-bots.ts';
import type { ScriptHost } from './browsers.ts';
import { InexactCalls } from './inexact-calls.ts';
import { scriptedReplay } from './scripted-replay.ts';

export interface SyncTestOptions extends Pick<LoadOptions, 'set' | 'baseDir'> {
  /** By default, as far as a rollback can go under the match's timeout. */
  readonly depth?: number;
  readonly browsers?: boolean;
}

export interface Check {
  readonly outcome: 'ok' | 'warning' | 'failed';
  readonly text: string;
}

const ROLLBACK_CAUSES =
  'A step must depend on the declared state and its commands alone. Look for Math.random, a clock, a variable ' +
  'outside the state, or an ignored field that `enliven` does not rebuild.';
const ENGINE_CAUSES =
  'JavaScript engines differ in Math.sin, Math.pow, `**` and their like. Use `fixed` in their place.';

function experimentOf(target: string, options: SyncTestOptions): Promise<Experiment> {
  const isExperiment = ['.yaml', '.yml', '.json'].includes(extname(target).toLowerCase());
  return loadExperiment(isExperiment ? target : { name: target, game: target }, { ...options, unthrottled: true });
}

function describeFault({ step, differences }: SyncFault, expectedWhere: string, actualWhere: string): string {
  const fields = differences.map(
    ({ path, expected, actual }) => `  ${path} is ${actual} ${actualWhere}, but ${expected} ${expectedWhere}`,
  );
  return [`the state first differs at step ${step}:`, ...fields].join('\n');
}

/** The verdict, and then any warning. */
async function checkRollbacks({ plan }: Workload, replay: Replay, chosenDepth?: number): Promise<Check[]> {
  const { settings } = plan;
  const depth = chosenDepth ?? Math.ceil(settings.timeout / stepLength(settings)) + 1;
  const load = async (): Promise<Game> => (await loadGame(plan.game, { fresh: true })).game;
  const rolledBack = await load();
  const calls = new InexactCalls();
  try {
    const games = { straight: calls.watched(await load()), rolledBack };
    const { fault, steps } = syncTest({ ...games, settings, commands: replay.log, steps: settings.endStep, depth });
    const verdict: Check = fault
      ? { outcome: 'failed', text: `${describeFault(fault, 'without', 'after a rollback')}\n${ROLLBACK_CAUSES}` }
      : { outcome: 'ok', text: `${steps} steps, each rolled back by ${depth}, equal a run that never rolls back` };
    if (calls.found.size === 0) return [verdict];
    const lines = [...calls.found].map((call) => `  ${call}`).join('\n');
    return [
      verdict,
      {
        outcome: 'warning',
        text: `players in different browsers may desync, since the game calls:\n${lines}\n${ENGINE_CAUSES}`,
      },
    ];
  } finally {
    calls.close();
  }
}

/** The browsers' drivers take longer to load than most checks take to run. */
const inBrowsers = (): Promise<typeof import('./browsers.ts')> => import('./browsers.ts');

async function checkBrowser({ plan }: Workload, replay: Replay, host: ScriptHost): Promise<Check> {
  const { game } = await loadGame(plan.game);
  const fault = await (await inBrowsers()).compareWithNode(host, plan.game, game, replay);
  if (fault)
    return { outcome: 'failed', text: `${describeFault(fault, 'in Node', `in ${host.name}`)}\n${ENGINE_CAUSES}` };
  return { outcome: 'ok', text: `${host.name} computes every state as Node ${process.versions.node} does` };
}

async function* checksOf(workload: Workload, hosts: ScriptHost[], depth?: number): AsyncGenerator<Check> {
  try {
    const replay = scriptedReplay(await loadGame(workload.plan.game), await withRecordedBots(workload.plan));
    const rollbacks = await checkRollbacks(workload, replay, depth);
    yield* rollbacks;
    // A game that disagrees with itself would only put the blame on each browser too.
    if (rollbacks[0].outcome === 'ok') for (const host of hosts) yield await checkBrowser(workload, replay, host);
  } catch (error) {
    yield { outcome: 'failed', text: describeGameError(error as Error) };
  }
}

/** Checks a game, or each game and script of an experiment, for determinism. Throws `InputError`. */
export async function* checkDeterminism(target: string, options: SyncTestOptions): AsyncGenerator<Check> {
  const workloads = await workloadsOf(await experimentOf(target, options));
  const cleanup = new Cleanup();
  try {
    const hosts = options.browsers ? await (await inBrowsers()).openBrowsers(cleanup) : [];
    for (const workload of workloads) {
      for await (const { outcome, text } of checksOf(workload, hosts, options.depth)) {
        yield { outcome, text: `${workload.label}: ${text}` };
      }
    }
  } finally {
    await cleanup.close();
  }
}
