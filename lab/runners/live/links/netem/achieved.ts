import { mean } from 'd3-array';
import { type LinkAchieved, type LinkPlan, type LinkSpec, observeLink } from '../../../../../netem/index.ts';
import type { Side, Traffic } from './traffic.ts';

/** The bytes of a frame's headers that NAT or routing may change, so that the capture cannot tell a flipped bit there. */
const UNCOMPARED_BYTES = 34;
const LARGEST_FRAME = 1514;
/** Past this a change counts as not made, and the packets sent meanwhile are judged against the plan. */
const CHANGE_GRACE_MS = 250;

/** When a change was due, and when tc had made it, in ms since 1970. */
export interface Change {
  readonly due: number;
  readonly made: number;
}

function withVisibleCorruption(plan: LinkPlan, traffic: Record<Side, Traffic>): LinkPlan {
  const scaleSide = (spec: LinkSpec, side: Side): LinkSpec[Side] => {
    const visible = mean(traffic[side].packets, ({ frameBytes }) => 1 - UNCOMPARED_BYTES / frameBytes) ?? 1;
    const { corrupt } = spec[side];
    return { ...spec[side], corrupt: { ...corrupt, share: corrupt.share * visible } };
  };
  const scale = (spec: LinkSpec): LinkSpec => ({ up: scaleSide(spec, 'up'), down: scaleSide(spec, 'down') });
  const changes = plan.changes.map((change) => ({ ...change, spec: scale(change.spec) }));
  return { ...plan, base: scale(plan.base), changes };
}

function approximations(plan: LinkPlan, traffic: Record<Side, Traffic>): string[] {
  const specs = [plan.base, ...plan.changes.map(({ spec }) => spec)];
  const sentences = [];
  if (plan.changes.length > 0) {
    sentences.push(
      'tc takes a moment to apply an event; packets sent in that moment are left out of the link figures.',
    );
  }
  if (specs.some(({ up, down }) => up.corrupt.share + down.corrupt.share > 0)) {
    sentences.push('A corrupted packet counts as lost, unless the flipped bit is in an address, port or checksum.');
  }
  if (Object.values(traffic).some(({ packets }) => packets.some(({ frameBytes }) => frameBytes > LARGEST_FRAME))) {
    sentences.push('TCP sent several segments as one packet, which netem delays or loses as a whole.');
  }
  return sentences;
}

/** What the kernel did to the captured packets, beside what the plan implies for them. */
export function netemAchieved(
  plan: LinkPlan,
  origin: number,
  changes: readonly Change[],
  traffic: Record<Side, Traffic>,
): LinkAchieved {
  // A timer may fire up to a millisecond early.
  const isSettled = ({ sentAt }: { sentAt: number }): boolean =>
    !changes.some(({ due, made }) => sentAt >= due - 1 && sentAt < Math.min(made, due + CHANGE_GRACE_MS));
  const observed = observeLink(withVisibleCorruption(plan, traffic), origin, {
    up: traffic.up.packets.filter(isSettled),
    down: traffic.down.packets.filter(isSettled),
  });
  const withDelivered = (side: Side): LinkAchieved[Side] => {
    const { deliveredPackets, deliveredBytes } = traffic[side];
    return { ...observed[side], deliveredPackets, deliveredBytes };
  };
  return {
    backEnd: 'netem',
    up: withDelivered('up'),
    down: withDelivered('down'),
    approximations: approximations(plan, traffic),
  };
}
