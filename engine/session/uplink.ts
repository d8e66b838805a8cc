import {
  encodeClientUpdate,
  encodeSentCommand,
  MAX_HASHES_PER_PACKET,
  SEQUENCE_WINDOW,
  type SentCommand,
  type StepHash,
} from '../protocol/client-packet.ts';
import type { Handover, Pieces } from '../protocol/handover.ts';
import { Outbox } from '../protocol/outbox.ts';
import { SendBudget, UNKNOWN_ROUND_TRIP } from '../protocol/send-budget.ts';
import { PieceSender } from '../protocol/transfer.ts';
import type { CommandRule } from '../rules.ts';
import { type MatchSettings, stepLength } from '../settings.ts';
import type { LogMirror } from './log-mirror.ts';
import type { RelayClock } from './relay-clock.ts';

const PING_PERIOD = { beforeStart: 45, playing: 195, watching: 995 } as const;
/** A donated state takes at most one packet in so many ms, which keeps within what the relay takes from a player. */
const PIECES_PERIOD = 10;
const RIDES = 2;
const QUICK_COPIES = 4;
/** Commands that follow each other within this many ms are a burst, as after a freeze. */
const BURST_GAP = 4;
/** What a packet has left for new commands beside the longest acknowledgement, hashes and repeats. */
const NEW_ROOM = 400;

interface Unsent {
  readonly sequence: number;
  readonly bytes: Uint8Array;
  /** Undefined for a command that is sent only once. */
  readonly urgentUntil: number | undefined;
}

/** Puts together what a client sends: new commands at once, and all else in their packets or at a step. */
export class Uplink {
  /** The fingerprint, while the client is ready and waits for the start. */
  ready: number | undefined;
  /** The last hash rides with every request to leave, so it cannot be lost. */
  farewell: readonly StepHash[] | undefined;
  owesAcknowledgement = false;
  /** The state that is on its way to the relay. */
  donated: PieceSender | undefined;
  private readonly budget = new SendBudget();
  private readonly outbox = new Outbox<Uint8Array>(this.budget, QUICK_COPIES);
  private readonly unsent: Unsent[] = [];
  private readonly hashes: StepHash[] = [];
  private pingedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly settings: MatchSettings,
    private readonly clock: RelayClock,
    private readonly log: LogMirror,
    private readonly wishes: { readonly handover: Handover | undefined },
    private readonly send: (bytes: Uint8Array<ArrayBuffer>) => void,
  ) {}

  get resendDelay(): number {
    return this.budget.resendDelay;
  }

  get hasUnanswered(): boolean {
    return this.outbox.size + this.unsent.length > 0;
  }

  /** An acknowledgement waits for the next step, so it takes that much longer than a probe. */
  private get roundTrip(): number {
    if (this.clock.answers === 0) return UNKNOWN_ROUND_TRIP;
    return this.clock.longRoundTrip + this.tickLength + 5;
  }

  private get tickLength(): number {
    return Math.min(stepLength(this.settings), 50);
  }

  /** False if, after this number, the relay would take the oldest unanswered command for a repeat. */
  hasRoomFor(sequence: number): boolean {
    return sequence - (this.outbox.oldestId ?? this.unsent[0]?.sequence ?? sequence) < SEQUENCE_WINDOW;
  }

  /** `untilSealed` is how many ms the command's step stays open. */
  sendCommand(command: SentCommand, { channel, late }: CommandRule, untilSealed: number, now: number): void {
    const inTimeFor = untilSealed - this.clock.shortRoundTrip / 2;
    // A command that will be deferred still runs the sooner, the sooner it arrives.
    const urgentFor = late === 'cancel' ? inTimeFor : Math.max(inTimeFor, (QUICK_COPIES - 1) * this.tickLength);
    const urgentUntil = { allCost: now + urgentFor, reliable: now, stateUpdate: undefined }[channel];
    this.unsent.push({ sequence: command.sequence, bytes: encodeSentCommand(command), urgentUntil });
    const waitsToShare = now - this.budget.sentAt < BURST_GAP && this.budget.spare(now, 0) <= 0;
    if (!waitsToShare) this.sendUpdates(now, false, undefined);
  }

  answered(sequence: number, now: number): void {
    this.outbox.acknowledge(sequence + 1, (id) => id === sequence, now);
  }

  probeAnswered(now: number): void {
    this.budget.setRoundTrip(this.roundTrip, now);
    this.budget.answered(now);
  }

  /** Sent once. A desync shows again in the next one. */
  addHash(hash: StepHash): void {
    if (this.hashes.push(hash) >= MAX_HASHES_PER_PACKET) this.hashes.shift();
  }

  repeatHash(hash: StepHash): void {
    if (this.hashes.length === 0) this.hashes.push(hash);
  }

  donate(id: number, pieces: readonly Uint8Array[]): void {
    this.donated = new PieceSender(id, pieces, this.budget);
  }

  tick(now: number, pace: keyof typeof PING_PERIOD): void {
    const { budget, outbox } = this;
    const pings = now - this.pingedAt >= PING_PERIOD[pace];
    if (pings) this.pingedAt = now;
    const hasNews = this.owesAcknowledgement || this.hashes.length > 0 || this.farewell !== undefined;
    const newsDueAt = budget.sentAt + (budget.isHoldingBack(now) ? outbox.probeGap : budget.lull);
    const isDue = pings || this.unsent.length > 0 || (hasNews && now >= newsDueAt) || now >= outbox.dueAt(now);
    if (isDue) this.sendUpdates(now, true, pings ? this.clock.ping(now) : undefined);
    if (this.donated) this.sendPieces(this.donated, now);
  }

  sendAcknowledgement(now: number): void {
    this.sendUpdate([], undefined, now);
  }

  /** In packets of their own, behind the step's commands. */
  private sendPieces(donated: PieceSender, now: number): void {
    for (let packets = Math.round(this.tickLength / PIECES_PERIOD) || 1; packets > 0; packets--) {
      const pieces = donated.take(now, true);
      if (pieces) this.sendUpdate([], undefined, now, pieces);
    }
  }

  private sendUpdates(now: number, isStep: boolean, pingId: number | undefined): void {
    const { unsent } = this;
    let commands = this.outbox.takeRepeats(now, isStep);
    let room = NEW_ROOM;
    for (const { sequence, bytes, urgentUntil } of unsent) {
      if (bytes.length > room) {
        this.sendUpdate(commands, undefined, now);
        commands = [];
        room = NEW_ROOM;
      }
      room -= bytes.length;
      commands.push(bytes);
      if (urgentUntil === undefined) continue;
      this.outbox.add({ id: sequence, item: bytes, bytes: bytes.length, rides: RIDES, urgentUntil }, now);
    }
    unsent.length = 0;
    this.sendUpdate(commands, pingId, now);
  }

  private sendUpdate(commands: Uint8Array[], pingId: number | undefined, now: number, pieces?: Pieces): void {
    const { handover } = this.wishes;
    const hashes = pieces ? [] : this.hashes.splice(0);
    const bytes = encodeClientUpdate({
      kind: 'update',
      logCount: this.log.count,
      ackMask: this.log.ackMask(),
      ping: pingId === undefined ? undefined : { id: pingId, resendDelay: this.roundTrip },
      ready: this.ready,
      leaving: this.farewell !== undefined,
      hashes: this.farewell ? [...hashes, ...this.farewell] : hashes,
      handover: pieces ? { ...handover, pieces } : handover,
      commands,
    });
    this.owesAcknowledgement = false;
    this.budget.spend(bytes.length, now);
    this.send(bytes);
  }
}
