import { type ClientUpdate, PROTOCOL_VERSION } from '../protocol/client-packet.ts';
import type { Handover } from '../protocol/handover.ts';
import type { LogEntry } from '../protocol/log-entry.ts';
import { encodeRejection, encodeRelayUpdate, type RelayUpdate, type Seal } from '../protocol/relay-packet.ts';
import type { PieceReceiver, PieceSender } from '../protocol/transfer.ts';
import type { MatchSettings } from '../settings.ts';
import { Downlink } from './downlink.ts';
import type { PeerTraffic } from './events.ts';
import { Intake } from './intake.ts';
import type { VerdictLog } from './verdict-log.ts';

/**
 * A seat is `vacant` until its token is handed out. A player who comes late, or says hello after being `dropped`, is
 * `returning`, and `playing` once it has caught up with the log. A spectator is `absent` or `connected`.
 */
export type Standing = 'vacant' | 'absent' | 'connected' | 'ready' | 'playing' | 'dropped' | 'returning' | 'quit';

/** What every packet says of the match. */
export interface Bulletin {
  readonly seal: Seal;
  readonly startTime: number | undefined;
  readonly desyncStep: number | undefined;
  readonly lastStep?: number | undefined;
}

/** What all peers of a match share. */
export interface PeerContext {
  readonly settings: MatchSettings;
  readonly log: VerdictLog;
  send(address: number, bytes: Uint8Array<ArrayBuffer>): void;
}

const NO_ENTRIES: readonly LogEntry[] = [];

/** The relay's side of one client, which the host knows by its address. By itself it serves a spectator. */
export class Peer {
  standing: Standing = 'absent';
  /** Of the protocol, from its latest hello. */
  version = PROTOCOL_VERSION;
  heardAt = 0;
  needsStart = false;
  pong: RelayUpdate['pong'];
  agreedStep: number | undefined;
  astrayStep: number | undefined;
  /** The step whose hash is wanted of it, and where its state goes if it is the donor. */
  call: { readonly step: number; readonly receiver: PieceReceiver | undefined } | undefined;
  /** The call, or its receipt, has changed since the last packet. */
  owesCall = false;
  /** The state that is on its way to it. */
  delivery: PieceSender | undefined;
  readonly downlink: Downlink;
  traffic: PeerTraffic = { packetsIn: 0, bytesIn: 0, packetsOut: 0, bytesOut: 0 };

  constructor(
    readonly address: number,
    private readonly context: PeerContext,
    player?: number,
  ) {
    this.downlink = new Downlink(context.log, player);
  }

  /** One who quit is served until it knows the fate of all its commands. */
  get isServed(): boolean {
    const { standing } = this;
    if (standing === 'quit') return this.downlink.acknowledged < this.downlink.limit;
    return standing !== 'absent' && standing !== 'dropped' && standing !== 'vacant';
  }

  isSilent(now: number): boolean {
    return now - Math.min(this.heardAt, this.downlink.waitingSince) > this.context.settings.silenceLimit;
  }

  /** `relayTime` answers a probe. */
  handleUpdate(update: ClientUpdate, relayTime: number, now: number): void {
    this.heardAt = now;
    this.downlink.handleUpdate(update, now);
    if (update.ping) this.pong = { id: update.ping.id, relayTime };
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
    if (this.updateDueAt(now) <= now) this.sendUpdate(bulletin, now, true);
    this.sendPieces(bulletin, now);
  }

  sendPieces({ seal }: Bulletin, now: number): void {
    const { delivery } = this;
    if (!delivery || !this.isServed) return;
    const sharesLink = !this.downlink.needsState;
    for (let pieces = delivery.take(now, sharesLink); pieces; pieces = delivery.take(now, sharesLink)) {
      const update = {
        kind: 'update',
        seal,
        handover: { ...this.handover(undefined), pieces },
        entries: NO_ENTRIES,
      } as const;
      this.send(encodeRelayUpdate(update, this.version), now);
    }
  }

  dueAt(now: number): number {
    return this.delivery && this.isServed ? now : this.updateDueAt(now);
  }

  send(bytes: Uint8Array<ArrayBuffer>, now: number): void {
    this.traffic.packetsOut++;
    this.traffic.bytesOut += bytes.length;
    this.downlink.budget.spend(bytes.length, now);
    this.context.send(this.address, bytes);
  }

  reject(reason: string, now: number): void {
    this.send(encodeRejection(reason), now);
  }

  private updateDueAt(now: number): number {
    if (!this.isServed) return Number.POSITIVE_INFINITY;
    const { downlink } = this;
    const dueAt = Math.min(downlink.newDueAt(now), downlink.stepDueAt(now));
    return this.owesCall ? Math.min(dueAt, downlink.budget.sentAt + downlink.budget.lull) : dueAt;
  }

  private sendUpdate({ seal, startTime, desyncStep, lastStep }: Bulletin, now: number, isStep: boolean): void {
    const { pong, agreedStep } = this;
    this.pong = undefined;
    this.agreedStep = undefined;
    this.owesCall = false;
    const start = this.needsStart ? startTime : undefined;
    const entries = this.downlink.take(now, isStep);
    const handover = this.handover(lastStep);
    const update = { kind: 'update', seal, pong, startTime: start, agreedStep, desyncStep, handover, entries } as const;
    this.send(encodeRelayUpdate(update, this.version), now);
  }

  private handover(lastStep: number | undefined): Handover | undefined {
    const { call, astrayStep } = this;
    const firstEntry = this.downlink.isForgotten ? this.context.log.first : undefined;
    if ((call ?? astrayStep ?? firstEntry ?? lastStep) === undefined || this.version === 1) return undefined;
    return { call: call?.step, receipt: call?.receiver?.receipt, astrayStep, firstEntry, lastStep };
  }
}

/** The relay's side of one player. */
export class PlayerPeer extends Peer {
  /** The seat's latest `join` or `leave`. They take turns, and count on their own. */
  presence: LogEntry | undefined;
  /** It joins once it has this many entries of the log. */
  joinsAtCount = 0;
  /** The latest step whose hash it has reported. */
  hashedStep = 0;
  /** How often it has failed as a donor. */
  letDowns = 0;
  /** Its own commands that the log forgot before it had acknowledged them. */
  missed: readonly LogEntry[] = NO_ENTRIES;
  readonly intake: Intake;

  /** It takes over the numbering and the traffic of whoever had the seat before. */
  constructor(
    address: number,
    context: PeerContext,
    readonly player: number,
    before?: PlayerPeer,
  ) {
    super(address, context, player);
    this.intake = before?.intake ?? new Intake(context.settings.commandRate);
    this.presence = before?.presence;
    if (before) this.traffic = before.traffic;
  }

  get nextPresence(): number {
    return this.presence ? this.presence.sequence + 1 : 0;
  }
}
