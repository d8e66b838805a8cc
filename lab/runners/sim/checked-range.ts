import type { DirectionSpec } from '../../../netem/index.ts';
import type { MatchPlan } from '../runner.ts';

/** The far corner of the cells that `npm run bench -- agreement` plays on both runners. The round trip is in ms. */
export const CHECKED = { roundTrip: 300, loss: 0.1, slowdown: 16 } as const;

function uncheckedLink({ loss, jitter, rate, slot, replay, reorder, corrupt, duplicate }: DirectionSpec) {
  return [
    loss.model !== 'random' && 'loss in bursts',
    loss.model === 'random' && loss.share > CHECKED.loss && `loss over ${100 * CHECKED.loss}%`,
    jitter > 0 && 'jitter',
    rate !== null && 'a rate limit',
    replay !== null && 'a recording',
    (slot !== null || reorder.share + corrupt.share + duplicate.share > 0) && "netem's rarer options",
  ];
}

/** A sentence for each condition of a match under which `sim` has not been compared with browsers. */
export function outsideCheckedRange({ transport, players }: MatchPlan): string[] {
  const links = players.flatMap(({ link }) => [link.base, ...link.changes.map(({ spec }) => spec)]);
  const conditions = [
    transport !== 'webrtc' && `the ${transport} transport`,
    players.length > 2 && 'more than two players',
    players.some(({ client }) => client.device.slowdown > CHECKED.slowdown) && 'a device slower than old-phone',
    links.some(({ up, down }) => up.delay + down.delay > CHECKED.roundTrip) &&
      `a round trip over ${CHECKED.roundTrip} ms`,
    ...links.flatMap(({ up, down }) => [...uncheckedLink(up), ...uncheckedLink(down)]),
  ];
  return [...new Set(conditions.filter((condition) => condition !== false))].map(
    (condition) => `sim is not checked against browsers with ${condition}. \`--runner sim,browser\` shows its error.`,
  );
}
