import type { Channel } from '../command.ts';
import {
  encodeClientUpdate,
  encodeSentCommand,
  MAX_HASHES_PER_PACKET,
  SEQUENCE_WINDOW,
  type SentCommand,
  type StepHash,
} from '../protocol/client-packet.ts';
import { eagerSpan, Outbox, repeatPause } from '../protocol/outbox.ts';
import { type MatchSettings, stepLength } from '../settings.ts';
import type { LogMirror } from './log-mirror.ts';
import type { RelayClock } from './relay-clock.ts';

const PING_PERIOD = { beforeStart: 45, playing: 195 } as const;

/** Puts together what a client sends: new commands at once, and all else at the next step. */
export class Uplink {
  /** The fingerprint, while the client is ready and waits for the start. */
  ready: number | undefined;
  /** The last hash rides with every request to leave, so it cannot be lost. */
  farewell: readonly StepHash[] | undefined;
  owesAcknowledgement = false;
  private readonly outbox = new Outbox();
  private readonly hashes: StepHash[] = [];
  private pingedAt = Number.NEGATIVE_INFINITY;
  private repeatedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly settings: MatchSettings,
    private readonly clock: RelayClock,
    private readonly log: LogMirror,
    private readonly send: (bytes: Uint8Array<ArrayBuffer>) => void,
  ) {}

  /** An acknowledgement waits for the next step, so it takes that much longer than a probe. */
  get resendDelay(): number {
    return this.clock.longRoundTrip + Math.min(stepLength(this.settings), 50) + 5;
  }

  get hasUnanswered(): boolean {
    return this.outbox.size > 0;
  }

  /** False if, after this number, the relay would take the oldest unanswered command for a repeat. */
  hasRoomFor(sequence: number): boolean {
    return sequence - (this.outbox.oldestId ?? sequence) < SEQUENCE_WINDOW;
  }

  sendCommand(command: SentCommand, channel: Channel, now: number): void {
    const bytes = encodeSentCommand(command);
    const eagerFor = channel === 'allCost' ? eagerSpan(this.settings.timeout) : 0;
    if (channel !== 'stateUpdate') this.outbox.add(command.sequence, bytes, now, eagerFor);
    this.sendUpdate([bytes], undefined);
  }

  answered(sequence: number): void {
    this.outbox.acknowledge((id) => id === sequence);
  }

  /** Sent once. A desync shows again in the next one. */
  addHash(hash: StepHash): void {
    if (this.hashes.push(hash) >= MAX_HASHES_PER_PACKET) this.hashes.shift();
  }

  tick(now: number, silence: number, hasStarted: boolean): void {
    const mayRepeat = now - this.repeatedAt >= repeatPause(silence, this.resendDelay);
    if (mayRepeat) this.repeatedAt = now;
    const repeats = mayRepeat ? this.outbox.takeRepeats(now, this.resendDelay) : [];
    const pings = now - this.pingedAt >= (hasStarted ? PING_PERIOD.playing : PING_PERIOD.beforeStart);
    if (pings) this.pingedAt = now;
    const hasNews = this.owesAcknowledgement || this.hashes.length > 0 || (mayRepeat && this.farewell !== undefined);
    if (pings || hasNews || repeats.length > 0) this.sendUpdate(repeats, pings ? this.clock.ping(now) : undefined);
  }

  sendAcknowledgement(): void {
    this.sendUpdate([], undefined);
  }

  private sendUpdate(commands: Uint8Array[], pingId: number | undefined): void {
    const bytes = encodeClientUpdate({
      kind: 'update',
      logCount: this.log.count,
      ackMask: this.log.ackMask(),
      ping: pingId === undefined ? undefined : { id: pingId, resendDelay: this.resendDelay },
      ready: this.ready,
      leaving: this.farewell !== undefined,
      hashes: this.farewell ? [...this.hashes, ...this.farewell] : this.hashes,
      commands,
    });
    this.hashes.length = 0;
    this.owesAcknowledgement = false;
    this.send(bytes);
  }
}
