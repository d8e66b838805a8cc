import type { PlayerPlan, Span } from '../../../clients/internal.ts';

export type Schedule = Pick<PlayerPlan, 'measured' | 'freezes'>;

/** The seconds of the measured time, cut at the ends of each freeze. */
export function windowsOf({ measured, freezes }: Schedule): (Span & { readonly isFrozen: boolean })[] {
  const seconds = Array.from(
    { length: Math.ceil((measured.to - measured.from) / 1000) },
    (_, n) => measured.from + 1000 * n,
  );
  const thawed = seconds.filter((at) => !freezes.some(({ from, to }) => from < at && at < to));
  const edges = [...new Set([...thawed, ...freezes.flatMap(({ from, to }) => [from, to]), measured.to])];
  edges.sort((one, other) => one - other);
  return edges.slice(1).map((to, index) => {
    const from = edges[index];
    return { from, to, isFrozen: freezes.some((freeze) => freeze.from === from) };
  });
}
