import type { DirectionSpec } from '../../../netem/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';

/** The furthest that a valid cell of bench/agreement goes. Times are in ms, and the rate in kbit/s. */
const CHECKED = { roundTrip: 840, jitter: 50, loss: 0.1, rate: 200, players: 2, slowdown: 16 } as const;

function uncheckedLink({ loss, jitter, rate, slot, replay, reorder, corrupt, duplicate }: DirectionSpec) {
  return [
    loss.model !== 'random' && 'loss in bursts',
    // To lose all is an outage.
    loss.model === 'random' && loss.share > CHECKED.loss && loss.share < 1 && `loss over ${100 * CHECKED.loss}%`,
    jitter > CHECKED.jitter && `jitter over ${CHECKED.jitter} ms`,
    rate !== null && rate.bitsPerSecond < 1000 * CHECKED.rate && `a rate under ${CHECKED.rate} kbit/s`,
    replay?.recording.kind === 'capacity' && 'a recording of capacity',
    (slot !== null || reorder.share + corrupt.share + duplicate.share > 0) && "netem's rarer options",
  ];
}

/** A sentence for each condition of a match under which `sim` has not been compared with browsers. */
export function outsideCheckedRange({ transport, players }: MatchPlan): string[] {
  const links = players.flatMap(({ link }) => [link.base, ...link.changes.map(({ spec }) => spec)]);
  const conditions = [
    transport === 'udp' && 'the udp transport',
    players.length > CHECKED.players && `more than ${CHECKED.players} players`,
    players.some(({ client }) => client.device.slowdown > CHECKED.slowdown) && 'a device slower than old-phone',
    links.some(({ up, down }) => up.delay + down.delay > CHECKED.roundTrip) &&
      `a round trip over ${CHECKED.roundTrip} ms`,
    ...links.flatMap(({ up, down }) => [...uncheckedLink(up), ...uncheckedLink(down)]),
  ];
  return [...new Set(conditions.filter((condition) => condition !== false))].map(
    (condition) => `sim is not checked against browsers with ${condition}. \`--runner sim,browser\` shows its error.`,
  );
}
