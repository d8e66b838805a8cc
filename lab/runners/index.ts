import type { MatchPlan, RunnerName } from '../plan/match-plan.ts';
import type { StagedOptions, StagedRunner } from './browser/index.ts';

type Open = (plans: readonly MatchPlan[], options: StagedOptions) => Promise<StagedRunner>;

/** Loaded on demand, so that a run in `sim` starts without Playwright and gRPC. */
const OPENERS: Partial<Record<RunnerName, () => Promise<Open>>> = {
  browser: async () => (await import('./browser/index.ts')).openBrowserRunner,
  docker: async () => (await import('./docker/index.ts')).openDockerRunner,
};

/**
 * Opens a runner in real time, for matches like these: it reads their games, transports and numbers of players.
 * Throws `InputError` if a prerequisite is missing. The caller closes it.
 */
export async function openRunner(
  name: RunnerName,
  plans: readonly MatchPlan[],
  options: StagedOptions = {},
): Promise<StagedRunner> {
  const open = await OPENERS[name]?.();
  if (!open) throw new RangeError(`${name} is not a runner in real time`);
  return open(plans, options);
}
