import { group } from 'd3-array';
import { decodeClientPacket, decodeRelayPacket, LEAVE } from '../../../engine/internal.ts';
import { formatFigure } from '../../../reports/index.ts';
import type { MatchRecord } from '../../runners/runner.ts';
import type { SimulatedPacket } from '../../runners/sim/index.ts';
import type { Issued } from './choose-command.ts';

/** `at` is in ms of match time. */
export interface StoryLine {
  readonly at: number;
  readonly text: string;
}

function carries({ side, player, bytes }: SimulatedPacket, command: Issued): boolean {
  if (side === 'up') {
    if (player !== command.player) return false;
    const packet = decodeClientPacket(bytes);
    return packet.kind === 'update' && packet.commands.some(({ sequence }) => sequence === command.sequence);
  }
  const packet = decodeRelayPacket(bytes);
  const entries = packet.kind === 'update' ? packet.entries : [];
  return entries.some((e) => e.type > LEAVE && e.player === command.player && e.sequence === command.sequence);
}

function copies(count: number): string {
  return count === 1 ? '1 more copy' : `${count} more copies`;
}

/** Each copy on one path up to the first to arrive, then one line for those that came to nothing. */
function pathLines(packets: readonly SimulatedPacket[]): StoryLine[] {
  const [{ side, player }] = packets;
  const path = side === 'up' ? `player ${player} → relay` : `relay → player ${player}`;
  const firstArrival = Math.min(...packets.map(({ arrivedAt }) => arrivedAt ?? Infinity));
  const winner = packets.findIndex(({ arrivedAt }) => arrivedAt === firstArrival);
  const told = winner < 0 ? packets : packets.slice(0, winner + 1);
  const lines = told.map(({ sentAt, arrivedAt }, index) => {
    const fate = arrivedAt === null ? 'is lost' : `takes ${formatFigure(arrivedAt - sentAt, 'ms')}`;
    return {
      at: sentAt,
      text: `${path}: copy ${index + 1} ${fate}${index === winner ? ', and is the first to arrive' : ''}`,
    };
  });
  const spare = packets.slice(told.length);
  if (spare.length === 0) return lines;
  const lost = spare.filter(({ arrivedAt }) => arrivedAt === null).length;
  return [...lines, { at: spare[0].sentAt, text: `${path}: ${copies(spare.length)} from here on, ${lost} lost` }];
}

/** The fate of the packets that carried a command or its verdict. */
export function packetLines(packets: readonly SimulatedPacket[], command: Issued): StoryLine[] {
  const carriers = packets.filter((packet) => packet.sentAt >= command.at && carries(packet, command));
  return [...group(carriers, ({ side, player }) => `${side} ${player}`).values()].flatMap(pathLines);
}

/** A real link carries encrypted or framed packets, so only its figures for that second are known. */
export function linkLines(record: MatchRecord, command: Issued): StoryLine[] {
  const second = record.players[command.player].link?.up.seconds[Math.floor(command.at / 1000)];
  if (!second) return [];
  const delay =
    second.meanDelay === null ? '' : ` and delayed the rest by ${formatFigure(second.meanDelay, 'ms')} on average`;
  const text = `this runner cannot follow single packets; in this second the uplink lost ${second.lost} of ${second.sent}${delay}`;
  return [{ at: command.at, text }];
}
