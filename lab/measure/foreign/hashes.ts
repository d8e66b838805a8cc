import { greatest, group, least } from 'd3-array';
import type { ClientReport } from '../../runners/live/foreign-record.ts';
import type { MatchDesync } from '../convergence.ts';

export interface HashComparison {
  /** By player: its steps since the warm-up that another player hashed too. Null if it reports no hashes. */
  readonly checks: readonly (number | null)[];
  readonly desync: (MatchDesync & { readonly at: number }) | null;
}

interface Claim {
  readonly player: number;
  readonly step: number;
  readonly hash: string;
  readonly at: number;
}

/** With no state to replay, only a majority can say who is wrong. */
function outvoted(claims: readonly Claim[]): number | null {
  const camps = [...group(claims, ({ hash }) => hash).values()];
  const largest = greatest(camps, ({ length }) => length) as Claim[];
  return 2 * largest.length > claims.length ? (claims.find((claim) => !largest.includes(claim))?.player ?? null) : null;
}

/** Compares the hashes that the pages gave their probes. A page's last word on a step counts. */
export function compareHashes(pages: readonly Pick<ClientReport, 'hashes'>[], warmup: number): HashComparison {
  const claims = pages.flatMap(({ hashes }, player) => [
    ...new Map(hashes.map((one): [number, Claim] => [one.step, { ...one, player }])).values(),
  ]);
  const compared = [...group(claims, ({ step }) => step).values()].filter(({ length }) => length > 1);
  const disputed = compared.filter((step) => step.some(({ hash }) => hash !== step[0].hash));
  const first = least(disputed, ([{ step }]) => step);
  const counted = compared.flat().filter(({ at }) => at >= warmup);
  return {
    checks: pages.map(({ hashes }, index) =>
      hashes.length > 0 ? counted.filter(({ player }) => player === index).length : null,
    ),
    desync: first ? { player: outvoted(first), step: first[0].step, fields: [], at: first[0].at } : null,
  };
}
