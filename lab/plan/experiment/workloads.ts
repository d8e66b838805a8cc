import { cellLabel } from '../../../reports/index.ts';
import type { MatchPlan } from '../match-plan.ts';
import type { Experiment } from './experiment.ts';

export interface Workload {
  readonly label: string;
  readonly plan: MatchPlan;
}

/** The first cell of each game, options, step rate and scripts. Links and devices do not change what a step does. */
export async function workloadsOf(experiment: Experiment): Promise<Workload[]> {
  const workloads = new Map<string, Workload>();
  for (const { index } of experiment.cells) {
    const cell = await experiment.cell(index);
    const plan = cell.plan(0);
    const { options, stepRate } = plan.settings;
    const key = JSON.stringify([cell.game.path, options, stepRate, plan.players.map(({ client }) => client.script)]);
    if (!workloads.has(key)) workloads.set(key, { label: cellLabel(cell), plan });
  }
  const all = [...workloads.values()];
  return all.length === 1 ? [{ ...all[0], label: experiment.name }] : all;
}
