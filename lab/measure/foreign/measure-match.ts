import { greatest, sum } from 'd3-array';
import type { ForeignPlan } from '../../plan/match-plan.ts';
import type { ForeignRecord } from '../../runners/live/foreign-record.ts';
import { lateProxy } from '../../runners/live/overload.ts';
import { describeDesync } from '../convergence.ts';
import { slowdownMiss } from '../device-checks.ts';
import { failedMatch, type MatchMeasurement } from '../measure-match.ts';
import { DESYNC_SEVERITY } from '../worst-moment.ts';
import { followCommands } from './commands.ts';
import { missesOf, warningsOf } from './findings.ts';
import { compareHashes } from './hashes.ts';
import { measureForeignPlayer } from './measure-player.ts';

/** Turns a match of a game on another netcode into metrics and a status. */
export function measureForeignMatch(plan: ForeignPlan, record: ForeignRecord): MatchMeasurement {
  const { warnings = [] } = record;
  if ('failure' in record) return { ...failedMatch(plan, record.failure), warnings };
  const { measured } = plan.players[0].client;
  const pages = record.players.map(({ page }) => page);
  const { byPlayer, reused } = followCommands(pages, measured);
  const { checks, desync } = compareHashes(pages, measured.from);
  const players = record.players.map((own, player) =>
    measureForeignPlayer({ ...own, player, measured, latencies: byPlayer[player], hashChecks: checks[player] }),
  );
  const ofEachPlayer = (find: (player: number) => (string | null)[]): string[] =>
    players.flatMap((_, player) => find(player).flatMap((found) => (found ? [`player ${player}: ${found}`] : [])));

  const disturbances = ofEachPlayer((player) => {
    const late = lateProxy(record.players[player].link);
    return [late && `the host was too busy: ${late}`];
  });
  const invalid = [
    ...disturbances,
    ...ofEachPlayer((player) => missesOf(plan.players[player].client.device, record.players[player])),
  ];
  if (reused !== null)
    invalid.push(`probe.issued was given the id "${reused}" twice. Make each unique among all players`);
  if (players.length > 1 && checks.some((count) => count !== null) && sum(checks) === 0) {
    invalid.push('no two players gave probe.hash the same step after the warm-up, so nothing shows that they agree');
  }
  const moments = desync
    ? [
        {
          player: desync.player ?? 0,
          at: Math.round(desync.at),
          what: `a desync at step ${desync.step}`,
          severity: DESYNC_SEVERITY,
        },
      ]
    : players.flatMap((player) => player.moments);
  const missedSlowdown = plan.players.some(({ client }, player) =>
    slowdownMiss('page', pages[player].slowdown ?? 1, client.device.slowdown),
  );
  return {
    seed: plan.settings.seed,
    status: desync ? 'desync' : invalid.length > 0 ? 'invalid' : 'ok',
    reasons: [...(desync ? [describeDesync(desync)] : []), ...invalid],
    // The browser's throttle needs a core of its own, so it too misses when the host is busy.
    disturbed: !desync && (disturbances.length > 0 || missedSlowdown),
    warnings: ofEachPlayer((player) => warningsOf(record.players[player], byPlayer[player].unshown)).concat(warnings),
    modelled: [...new Set(record.players.flatMap(({ link }) => link.approximations))],
    finalHash: null,
    desync: desync && { player: desync.player, step: desync.step, fields: [] },
    worst: greatest(moments, ({ severity }) => severity) ?? null,
    players,
  };
}
