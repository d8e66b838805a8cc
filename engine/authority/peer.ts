import { PROTOCOL_VERSION } from '../protocol/client-packet.ts';
import { encodeRelayUpdate, type RelayUpdate, type Seal } from '../protocol/relay-packet.ts';
import type { MatchSettings } from '../settings.ts';
import { Downlink } from './downlink.ts';
import type { PeerTraffic } from './events.ts';
import { Intake } from './intake.ts';
import type { VerdictLog } from './verdict-log.ts';

/** A player who was `dropped` is `returning` after a hello, and `playing` again once it has caught up with the log. */
export type Standing = 'absent' | 'connected' | 'ready' | 'playing' | 'dropped' | 'returning' | 'quit';

/** What every packet says of the match. */
export interface Bulletin {
  readonly seal: Seal;
  readonly startTime: number | undefined;
  readonly desyncStep: number | undefined;
}

/** The relay's side of one player. */
export class Peer {
  standing: Standing = 'absent';
  /** Of the protocol, from its latest hello. */
  version = PROTOCOL_VERSION;
  heardAt = 0;
  /** The sequence number of its next `join` or `leave`. */
  presenceChanges = 0;
  /** How many entries the log had after its latest `leave`. */
  leftAtCount = 0;
  needsStart = false;
  pong: RelayUpdate['pong'];
  agreedStep: number | undefined;
  readonly intake: Intake;
  readonly downlink: Downlink;
  readonly traffic: PeerTraffic = { packetsIn: 0, bytesIn: 0, packetsOut: 0, bytesOut: 0 };

  constructor(
    readonly player: number,
    private readonly settings: MatchSettings,
    log: VerdictLog,
    private readonly transmit: (player: number, bytes: Uint8Array<ArrayBuffer>) => void,
  ) {
    this.intake = new Intake(settings.commandRate);
    this.downlink = new Downlink(log, player);
  }

  /** One who quit is served until it knows the fate of all its commands. */
  get isServed(): boolean {
    if (this.standing === 'quit') return this.downlink.acknowledged < this.downlink.limit;
    return this.standing !== 'absent' && this.standing !== 'dropped';
  }

  isSilent(now: number): boolean {
    return now - Math.min(this.heardAt, this.downlink.waitingSince) > this.settings.silenceLimit;
  }

  /** What cannot wait for a step: the answer to a probe, and new entries. */
  hasUrgent(now: number): boolean {
    return this.isServed && (this.pong !== undefined || this.downlink.newDueAt(now) <= now);
  }

  flush(bulletin: Bulletin, now: number): void {
    while (this.hasUrgent(now)) this.sendUpdate(bulletin, now, false);
  }

  /** Sends what waits for a step: repeats, the start, or a bare seal. */
  tick(bulletin: Bulletin, now: number): void {
    if (this.dueAt(now) <= now) this.sendUpdate(bulletin, now, true);
  }

  dueAt(now: number): number {
    if (!this.isServed) return Number.POSITIVE_INFINITY;
    return Math.min(this.downlink.newDueAt(now), this.downlink.stepDueAt(now));
  }

  send(bytes: Uint8Array<ArrayBuffer>, now: number): void {
    this.traffic.packetsOut++;
    this.traffic.bytesOut += bytes.length;
    this.downlink.budget.spend(bytes.length, now);
    this.transmit(this.player, bytes);
  }

  private sendUpdate({ seal, startTime, desyncStep }: Bulletin, now: number, isStep: boolean): void {
    const { pong, agreedStep } = this;
    this.pong = undefined;
    this.agreedStep = undefined;
    const start = this.needsStart ? startTime : undefined;
    const entries = this.downlink.take(now, isStep);
    const update = { kind: 'update', seal, pong, startTime: start, agreedStep, desyncStep, entries } as const;
    this.send(encodeRelayUpdate(update, this.version), now);
  }
}
