// What a match of a native game leaves behind.
import type { LinkAchieved } from '../../../netem/index.ts';
import type { OpenSocket } from '../../host/sockets.ts';
import type { MatchRecord } from '../runner.ts';
import type { ClientReport, Traffic } from './foreign-record.ts';

/** Of a command and all that it started, in the measured time. */
export interface ProcessReport extends Pick<ClientReport, 'windows'> {
  /** The most that was resident at the end of a window, in MiB. */
  readonly memory: number;
  /** Each that it had open at the end of a window. */
  readonly sockets: readonly Pick<OpenSocket, 'protocol' | 'port' | 'peerPort'>[];
}

export interface NativeClientReport extends ClientReport, ProcessReport {
  /** Its own end of its link. */
  readonly linkPort: number;
  /** How many of its `issued` and `shown` came out of a full buffer, and so were timed late. */
  readonly buffered: number;
  /** The first line that began as the probe's do and was none of them. */
  readonly unknownLine: string | null;
}

export interface NativeServerReport extends ProcessReport {
  readonly port: number;
  /** By player. */
  readonly traffic: readonly Traffic[];
}

export interface NativePlayerRecord {
  readonly client: NativeClientReport;
  readonly link: LinkAchieved;
}

export type NativeRecord = Pick<MatchRecord, 'warnings'> &
  (
    | { readonly failure: string }
    | { readonly server: NativeServerReport; readonly players: readonly NativePlayerRecord[] }
  );
