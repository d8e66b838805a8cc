import type { ByteReader, ByteWriter } from '../bytes.ts';
import { MAX_PLAYERS, MAX_STEP } from '../settings.ts';

export const MAX_COMMAND_BYTES = 200;

/** The types of the two commands that the relay issues. A game's own follow. */
export const JOIN = 0;
export const LEAVE = 1;
export const LEAVE_REASONS = ['quit', 'silent'] as const;
export type LeaveReason = (typeof LEAVE_REASONS)[number];

/** A command on the wire. Its identity is (player, sequence); `join` and `leave` count on their own. */
export interface EncodedCommand {
  readonly player: number;
  readonly sequence: number;
  readonly step: number;
  readonly type: number;
  readonly payload: Uint8Array;
}

export const VERDICTS = ['onTime', 'deferred', 'cancelled'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One line of the relay's log. A deferred command has its new step; a cancelled one the step it asked for. */
export interface LogEntry extends EncodedCommand {
  readonly index: number;
  readonly verdict: Verdict;
}

/** An entry on its own, as the log and replays keep it and protocol 1 sends it. */
export function writeLogEntry(writer: ByteWriter, entry: LogEntry): void {
  writer.varint(entry.index);
  writer.u8(VERDICTS.indexOf(entry.verdict) * MAX_PLAYERS + entry.player);
  writer.varint(entry.sequence);
  writer.varint(entry.step);
  writer.u8(entry.type);
  writer.blob(entry.payload);
}

export function readLogEntry(reader: ByteReader): LogEntry {
  const index = reader.varint();
  const verdictAndPlayer = reader.varint(VERDICTS.length * MAX_PLAYERS - 1);
  return {
    index,
    verdict: VERDICTS[Math.floor(verdictAndPlayer / MAX_PLAYERS)],
    player: verdictAndPlayer % MAX_PLAYERS,
    sequence: reader.varint(),
    step: reader.varint(MAX_STEP),
    type: reader.u8(),
    payload: reader.blob(MAX_COMMAND_BYTES),
  };
}
