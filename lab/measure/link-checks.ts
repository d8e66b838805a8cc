import type { PeerTraffic } from '../../engine/internal.ts';
import { type DirectionAchieved, type LinkAchieved, lossBeyondChance, type Side } from '../../netem/index.ts';
import { formatFigure } from '../../reports/index.ts';
import type { TransportName } from '../plan/match-plan.ts';

const DELAY_SLACK = { ms: 5, share: 0.1, deviations: 4.5 };
/** The least that a real transport adds to a message: an SCTP chunk's header, a WebSocket frame's. */
const FRAMING: Record<TransportName, number> = { webrtc: 16, websocket: 2, udp: 0 };

export function lossMiss(direction: Parameters<typeof lossBeyondChance>[0], side: Side): string | null {
  if (!lossBeyondChance(direction)) return null;
  const { sent, lost, expectedLost } = direction;
  const implied = formatFigure(expectedLost, 'count');
  return `the ${side}link lost ${lost} of ${sent} packets where its settings imply ${implied}, which is beyond chance`;
}

export function delayMiss({ delay }: DirectionAchieved, side: Side): string | null {
  if (!delay) return null;
  const miss = Math.abs(delay.achievedP50 - delay.expectedP50);
  const byChance = DELAY_SLACK.deviations * (delay.expectedP50Deviation ?? 0);
  if (miss <= Math.max(DELAY_SLACK.ms, DELAY_SLACK.share * delay.expectedP50, byChance)) return null;
  const [achieved, expected] = [delay.achievedP50, delay.expectedP50].map((time) => formatFigure(time, 'ms'));
  return `the ${side}link's median delay was ${achieved} where its settings imply ${expected}`;
}

/** The receiving end cannot have got more than the link delivered. */
export function bypass(link: LinkAchieved, side: Side, receiver: PeerTraffic, transport: TransportName): string | null {
  const framing = link.backEnd === 'model' ? 0 : FRAMING[transport];
  const received = receiver.bytesIn + framing * receiver.packetsIn;
  const { deliveredBytes } = link[side];
  if (received <= deliveredBytes) return null;
  const end = side === 'up' ? 'relay' : 'client';
  return `traffic bypassed the ${side}link: the ${end} received at least ${received} bytes, but the link delivered ${deliveredBytes}`;
}
