import type { ObservedPacket } from '../../../../../netem/index.ts';
import type { CapturedPacket } from './pcap.ts';

export type Side = 'up' | 'down';

const ETHERNET_HEADER = 14;

export interface Traffic {
  /** Times are in ms since 1970. */
  readonly packets: ObservedPacket[];
  /** All that left, duplicates included. */
  deliveredPackets: number;
  deliveredBytes: number;
}

/** Pairs each packet that arrived on one side of the hop with itself leaving on the other. */
export async function pairPackets(
  captured: AsyncIterable<CapturedPacket>,
  playerSideAddress: string,
): Promise<Record<Side, Traffic>> {
  const noTraffic = (): Traffic => ({ packets: [], deliveredPackets: 0, deliveredBytes: 0 });
  const traffic = { up: noTraffic(), down: noTraffic() };
  const inside = new Map<string, ObservedPacket>();
  for await (const { time, leaving, ownAddress, bytes, payloadBytes, identity } of captured) {
    const side = (ownAddress === playerSideAddress) === leaving ? 'down' : 'up';
    const key = side + identity;
    if (leaving) {
      const packet = inside.get(key);
      if (packet) packet.leftAt = time;
      inside.delete(key);
      traffic[side].deliveredPackets++;
      traffic[side].deliveredBytes += payloadBytes;
    } else {
      const packet = { sentAt: time, frameBytes: ETHERNET_HEADER + bytes, leftAt: null };
      inside.set(key, packet);
      traffic[side].packets.push(packet);
    }
  }
  // Packets seen on different CPUs may reach the capture slightly out of order.
  for (const { packets } of Object.values(traffic)) packets.sort((a, b) => a.sentAt - b.sentAt);
  return traffic;
}
