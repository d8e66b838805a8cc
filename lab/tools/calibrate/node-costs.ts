// A game's costs by CPU time in Node, as `gate --base` measures them. That clock stands still while another program
// has the core, so a busy machine will do. But the caches stay warm, and nothing is drawn or sent.
import { median } from 'd3-array';
import { type MeasuredCosts, ScoreLoop } from '../../../clients/internal.ts';
import { REFERENCE_SCORE } from '../../plan/devices/index.ts';
import { loadGame } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { Contestant, cpuTime } from '../gate/revisions/contestant.ts';
import type { Phase, PhaseCosts } from '../gate/revisions/phases.ts';
import { record } from '../gate/revisions/workload.ts';
import { rounded } from './fit-costs.ts';

/** In µs of CPU time. The first half of the passes is left out, as the compiler's warm-up. */
const BUDGET = 1_000_000;
const LEAST_PASSES = 4;
const SLICE_STEPS = 32;
const SCORING_ROUNDS = 200;

/** Gives this host's score, and the costs on the reference desktop. */
export async function costsInNode(plan: MatchPlan): Promise<{ score: number; costs: MeasuredCosts }> {
  const module = await loadGame(plan.game);
  const contestant = new Contestant(module.game, record(plan, module));
  const loop = new ScoreLoop();
  const passes: { score: number; spent: PhaseCosts; steps: number }[] = [];
  for (const end = cpuTime() + BUDGET; passes.length < LEAST_PASSES || cpuTime() < end; ) {
    contestant.restart();
    while (!contestant.isOver) contestant.playSlice(SLICE_STEPS);
    passes.push({
      score: loop.scoreBy(() => cpuTime() / 1000, SCORING_ROUNDS),
      spent: contestant.spent,
      steps: contestant.step,
    });
  }
  const warm = passes.slice(passes.length / 2);
  const perStep = (phase: Phase): number =>
    median(warm, ({ score, spent, steps }) => ((spent[phase] / 1000 / steps) * score) / REFERENCE_SCORE) ?? 0;
  // The contestant copies twice a step: a snapshot, and that into the view.
  const copy = rounded(perStep('copy') / 2);
  const hash = rounded(perStep('hash') * plan.settings.hashEvery);
  return {
    score: Math.round(median(warm, ({ score }) => score) ?? 0),
    costs: { step: rounded(perStep('step')), copy, hash, wave: copy, view: rounded(perStep('view')), network: 0 },
  };
}
