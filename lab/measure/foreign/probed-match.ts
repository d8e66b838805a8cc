// What all games on another netcode share, in a page or native: the probe and the link.
import { greatest, sum } from 'd3-array';
import { SIDES } from '../../../netem/index.ts';
import type { Plan } from '../../plan/match-plan.ts';
import { lateProxy } from '../../runners/live/overload.ts';
import { describeDesync } from '../convergence.ts';
import { delayMiss, lossMiss } from '../link-checks.ts';
import type { MatchMeasurement } from '../measure-match.ts';
import { unmeasuredPlayer } from '../measure-player.ts';
import { DESYNC_SEVERITY, type MatchMoment } from '../worst-moment.ts';
import { followCommands } from './commands.ts';
import { compareHashes, type HashComparison } from './hashes.ts';
import { type Evidence, measureForeignPlayer } from './measure-player.ts';

/** A player's evidence, with what was found wrong in it. */
export interface Examined extends Evidence {
  /** What makes every figure of the match false, such as traffic that missed its link. */
  readonly voids: readonly string[];
  /** Other reasons why the match is invalid. */
  readonly misses: readonly string[];
  /** Whether a busy host may have caused one of `misses`. */
  readonly disturbed: boolean;
  readonly warnings: readonly string[];
}

function desyncMoment({ player, at, step }: NonNullable<HashComparison['desync']>): MatchMoment {
  return { player: player ?? 0, at: Math.round(at), what: `a desync at step ${step}`, severity: DESYNC_SEVERITY };
}

export function measureProbedMatch(
  plan: Plan,
  examined: readonly Examined[],
  warnings: readonly string[],
): MatchMeasurement {
  const { measured } = plan.players[0].client;
  const clients = examined.map(({ client }) => client);
  const { byPlayer, reused } = followCommands(clients, measured);
  const { checks, desync } = compareHashes(clients, measured.from);
  const ofEachPlayer = (find: (own: Examined, player: number) => readonly (string | null)[]): string[] =>
    examined.flatMap((own, player) =>
      find(own, player).flatMap((found) => (found ? [`player ${player}: ${found}`] : [])),
    );

  const voids = ofEachPlayer((own) => own.voids);
  const disturbances = ofEachPlayer(({ link }) => {
    const late = lateProxy(link);
    return [late && `the host was too busy: ${late}`];
  });
  const invalid = [
    ...voids,
    ...disturbances,
    ...ofEachPlayer(({ link }) => SIDES.flatMap((side) => [delayMiss(link[side], side), lossMiss(link[side], side)])),
    ...ofEachPlayer(({ misses }) => misses),
  ];
  if (reused !== null)
    invalid.push(`probe.issued was given the id "${reused}" twice. Make each unique among all players`);
  if (examined.length > 1 && checks.some((count) => count !== null) && sum(checks) === 0) {
    invalid.push('no two players gave probe.hash the same step after the warm-up, so nothing shows that they agree');
  }
  const players = examined.map((own, player) =>
    voids.length > 0
      ? unmeasuredPlayer(measured)
      : measureForeignPlayer({ ...own, player, measured, latencies: byPlayer[player], hashChecks: checks[player] }),
  );
  const moments = desync ? [desyncMoment(desync)] : players.flatMap((player) => player.moments);
  const wouldRecur = desync !== null || voids.length > 0;
  return {
    seed: plan.settings.seed,
    status: desync ? 'desync' : invalid.length > 0 ? 'invalid' : 'ok',
    reasons: [...(desync ? [describeDesync(desync, plan)] : []), ...invalid],
    disturbed: !wouldRecur && (disturbances.length > 0 || examined.some(({ disturbed }) => disturbed)),
    warnings: ofEachPlayer((own, player) => {
      const { unshown } = byPlayer[player];
      const unseen = `it never showed ${unshown} of the commands, which the latencies leave out`;
      return [...own.warnings, unshown > 0 ? unseen : null];
    }).concat(warnings),
    modelled: [...new Set(examined.flatMap(({ link }) => link.approximations))],
    finalHash: null,
    desync: desync && { player: desync.player, step: desync.step, fields: [] },
    worst: greatest(moments, ({ severity }) => severity) ?? null,
    players,
  };
}
