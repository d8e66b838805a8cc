import type { DirectionSpec, LinkSpec } from '../../../netem/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';

/** The far corner of the cells in which release 0.1 was compared with browsers. The round trip is in ms. */
const CHECKED = { roundTrip: 300, loss: 0.1, slowdown: 16 } as const;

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

/** The product of loss and round trip, in ms, from which the relay's SCTP queues: 2% at 300 ms. */
const QUEUEING_FROM = 6;
const QUEUEING_ROUND_TRIP = 150;

function queues({ up, down }: LinkSpec): boolean {
  const roundTrip = up.delay + down.delay;
  const loss = down.loss.model === 'random' ? down.loss.share : 0;
  return roundTrip > QUEUEING_ROUND_TRIP && loss * roundTrip >= QUEUEING_FROM;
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
  const sentences = [...new Set(conditions.filter((condition) => condition !== false))].map(
    (condition) => `sim is not checked against browsers with ${condition}. \`--runner sim,browser\` shows its error.`,
  );
  if ((transport === 'webrtc' || transport === 'auto') && links.some(queues))
    sentences.push("At this loss and round trip SCTP queues by chance, so sim's tails are only a rough guide.");
  return sentences;
}
