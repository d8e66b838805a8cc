export const PHASES = ['step', 'copy', 'hash', 'view'] as const;
export type Phase = (typeof PHASES)[number];
export type PhaseCosts = Record<Phase, number>;

export function costsBy(costOf: (phase: Phase) => number): PhaseCosts {
  return Object.fromEntries(PHASES.map((phase) => [phase, costOf(phase)])) as PhaseCosts;
}
