import { DecodeError } from '../bytes.ts';
import { encodeHello, SEQUENCE_WINDOW, type StepHash } from '../protocol/client-packet.ts';
import { type EncodedCommand, JOIN, LEAVE, LEAVE_REASONS, type LogEntry } from '../protocol/log-entry.ts';
import { decodeRelayPacket, type RelayPacket, type RelayUpdate, type Welcome } from '../protocol/relay-packet.ts';
import type { MatchRules } from '../rules.ts';
import { type MatchSettings, nextTickTime, sealTime, stepAt } from '../settings.ts';
import type { FromSimulator, ToSimulator } from '../waves/messages.ts';
import { CatchUp } from './catch-up.ts';
import type { SessionEvent } from './events.ts';
import { InputDelay, OUTAGE } from './input-delay.ts';
import { LogMirror } from './log-mirror.ts';
import { OwnCommands } from './own-commands.ts';
import { OwnInput } from './own-input.ts';
import { RelayClock } from './relay-clock.ts';
import { Uplink } from './uplink.ts';

export interface SessionOptions {
  readonly token: string;
  rulesFor(settings: MatchSettings): MatchRules;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  toSimulator(message: ToSimulator): void;
  onEvent(event: SessionEvent): void;
}

export type Phase = 'connecting' | 'synchronising' | 'playing' | 'leaving' | 'closed';

const TICK_BEFORE_START = 50;
const HELLO_PERIOD = 195;
/** After this much silence the relay may have dropped the player, or know it by an old address. */
const HELLO_AFTER_SILENCE = 2000;
const PROBES_BEFORE_READY = 6;

interface Match {
  readonly player: number;
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  readonly uplink: Uplink;
  readonly input: OwnInput | undefined;
  readonly delay: InputDelay;
}

/** A client's half of the protocol: channels, clock and issuing. It runs no game code, so a slow CPU cannot delay it. */
export class Session {
  phase: Phase = 'connecting';
  /** When `handleTimer` next has work. It may move after any call. */
  nextWakeAt = Number.NEGATIVE_INFINITY;
  /** The step up to which the simulator may predict. */
  present = 0;
  private readonly clock = new RelayClock();
  private readonly log = new LogMirror();
  readonly catchUp = new CatchUp(this.log);
  private readonly own: OwnCommands;
  private match: Match | undefined;
  private startTime = 0;
  private nextSequence = 0;
  /** No command is stamped with a step before this, so a falling delay does not reorder them. */
  private earliestStep = 0;
  private isLoaded = false;
  private lastHashes: StepHash[] = [];
  private knowsOfDesync = false;
  private heardAt = 0;
  private helloAt = Number.NEGATIVE_INFINITY;
  private issuedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly options: SessionOptions) {
    this.own = new OwnCommands(options.toSimulator, options.onEvent);
  }

  /** Smoothed, in ms. */
  get rtt(): number {
    return this.clock.rtt;
  }

  /** The steps between issuing a command and running it. */
  get inputDelay(): number {
    return this.match?.delay.steps ?? 0;
  }

  /** Own commands that have neither a verdict nor been dropped. */
  get unresolved(): EncodedCommand[] {
    return this.own.unresolved;
  }

  silence(now: number): number {
    return now - this.heardAt;
  }

  /** The relay's clock as this client estimates it, in ms from the start. Undefined until the start is known. */
  matchTime(now: number): number | undefined {
    if (this.phase === 'connecting' || this.phase === 'synchronising') return undefined;
    return this.clock.read(now) - this.startTime;
  }

  /**
   * Stamps, predicts and sends a command. Null for a held input that has not changed. Undefined if the match is
   * not on, or too many await a verdict; a held input then goes as soon as it can.
   */
  issue(type: number, payload: Uint8Array, now: number): EncodedCommand | null | undefined {
    const { match } = this;
    if (!match) return undefined;
    if (type !== match.input?.type) return this.send(match, type, payload, now);
    match.input.hold(payload);
    return this.tellInput(match, now);
  }

  /** Leaves in good order: the session closes once each command has its outcome. */
  leave(): void {
    if (this.phase === 'playing') this.phase = 'leaving';
    else if (this.phase !== 'leaving') this.close(null);
  }

  /** Tells the relay that a new connection is this player's. */
  reconnect(now: number): void {
    this.helloAt = now;
    this.options.send(encodeHello(this.options.token, this.log.count));
  }

  handlePacket(bytes: Uint8Array, now: number): void {
    const packet = decodeOrIgnore(bytes);
    if (!packet) return;
    if (this.silence(now) > OUTAGE) this.match?.delay.handleOutageEnd(now);
    this.heardAt = now;
    if (packet.kind === 'rejection') this.close(packet.reason);
    else if (packet.kind === 'welcome') this.handleWelcome(packet);
    else if (this.match) this.handleUpdate(this.match, packet, now);
  }

  handleSimulator(message: FromSimulator): void {
    if (message.kind === 'loaded') this.isLoaded = true;
    if (message.kind !== 'hash') return;
    const hash = { step: message.step, hash: message.hash };
    if (message.last) {
      this.lastHashes = [hash];
      this.catchUp.handleEnd();
      this.leave();
    } else this.match?.uplink.addHash(hash);
  }

  handleTimer(now: number): void {
    if (this.phase === 'closed') return;
    this.nextWakeAt = now + TICK_BEFORE_START;
    const isUnanswered = !this.match || this.helloAt >= this.heardAt;
    const isLost = isUnanswered || this.silence(now) > HELLO_AFTER_SILENCE + this.clock.longRoundTrip;
    if (isLost && now - this.helloAt >= Math.max(HELLO_PERIOD, this.clock.rtt)) this.reconnect(now);
    if (!this.match) return;
    const { settings, rules, uplink } = this.match;
    const matchTime = this.matchTime(now);
    if (matchTime !== undefined) {
      this.movePresent(settings, matchTime, now);
      this.nextWakeAt = now + Math.max(nextTickTime(settings, matchTime) - matchTime, 0.05);
    } else if (this.isLoaded && this.clock.answers >= PROBES_BEFORE_READY) uplink.ready = rules.fingerprint;
    this.tellInput(this.match, now);
    if (this.phase === 'leaving' && this.mayLeave(uplink, now)) uplink.farewell = this.lastHashes;
    uplink.tick(now, matchTime !== undefined);
  }

  private send(match: Match, type: number, payload: Uint8Array, now: number): EncodedCommand | undefined {
    const { player, settings, rules, uplink } = match;
    if (this.phase !== 'playing') return undefined;
    if (this.own.count >= SEQUENCE_WINDOW || !uplink.hasRoomFor(this.nextSequence)) return undefined;
    const matchTime = this.clock.read(now) - this.startTime;
    const step = Math.max(this.earliestStep, stepAt(settings, matchTime) + this.inputDelay);
    this.earliestStep = step;
    const command = { player, sequence: this.nextSequence++, step, type, payload };
    this.issuedAt = now;
    this.own.add(command, this.log.sealedStep);
    uplink.sendCommand(command, rules.commands[type], sealTime(settings, step) - matchTime, now);
    return command;
  }

  private tellInput(match: Match, now: number): EncodedCommand | null | undefined {
    const { input } = match;
    if (!input || this.phase !== 'playing') return undefined;
    const payload = input.untold;
    if (!payload) return null;
    const command = this.send(match, input.type, payload, now);
    if (command) input.markTold();
    return command;
  }

  private movePresent(settings: MatchSettings, matchTime: number, now: number): void {
    const bounded = matchTime - Math.max(0, this.silence(now) - settings.predictionLimit);
    const step = Math.min(stepAt(settings, bounded), settings.endStep ?? Number.POSITIVE_INFINITY);
    if (step <= this.present) return;
    this.present = step;
    this.options.toSimulator({ kind: 'present', step });
  }

  /** The relay takes nothing after a leave, so it must not overtake a state update that is still on its way. */
  private mayLeave(uplink: Uplink, now: number): boolean {
    return !uplink.hasUnanswered && (this.own.count === 0 || now - this.issuedAt > 2 * uplink.resendDelay);
  }

  private handleWelcome({ player, nextSequence, settings }: Welcome): void {
    if (this.phase !== 'connecting') return;
    const uplink = new Uplink(settings, this.clock, this.log, this.options.send);
    const rules = this.options.rulesFor(settings);
    const input = rules.input && new OwnInput(rules.input);
    // The page before a reload may have left a key down.
    if (nextSequence > 0) input?.tellAgain();
    this.match = { player, settings, rules, uplink, input, delay: new InputDelay(settings) };
    this.nextSequence = nextSequence;
    this.phase = 'synchronising';
    this.options.onEvent({ kind: 'welcomed', player, settings });
    this.options.toSimulator({ kind: 'start', settings });
  }

  private handleUpdate(match: Match, update: RelayUpdate, now: number): void {
    const { pong, startTime, agreedStep, desyncStep, entries } = update;
    if (this.phase === 'closed') {
      if (entries.length > 0) match.uplink.sendAcknowledgement(now);
      return;
    }
    if (startTime !== undefined && match.uplink.ready !== undefined) this.start(match, startTime, now);
    if (pong) this.handlePong(match, pong, now);
    if (agreedStep !== undefined) this.options.toSimulator({ kind: 'agreed', step: agreedStep });
    if (desyncStep !== undefined) this.handleDesync(desyncStep);
    if (entries.length > 0) match.uplink.owesAcknowledgement = true;
    for (const entry of entries) if (this.log.add(entry)) this.handleEntry(match, entry, now);
    for (let entry = this.log.nextInOrder(); entry; entry = this.log.nextInOrder())
      this.handleInOrder(match, entry, now);
    const sealsMore = this.log.addSeal(update.seal);
    this.catchUp.handleSeal(update.seal, match.settings, this.present);
    if (!sealsMore) return;
    this.own.withdrawBefore(this.log.sealedStep);
    this.options.toSimulator({ kind: 'seal', step: this.log.sealedStep });
  }

  private handlePong({ uplink, delay }: Match, { id, relayTime }: NonNullable<RelayUpdate['pong']>, now: number): void {
    const rtt = this.clock.pong(id, relayTime, now);
    if (rtt === undefined) return;
    uplink.probeAnswered(now);
    delay.handleProbe(relayTime - this.clock.estimate(now - rtt), now - rtt, now);
    this.options.onEvent({ kind: 'probe', rtt });
  }

  private start({ uplink }: Match, startTime: number, now: number): void {
    uplink.ready = undefined;
    this.startTime = startTime;
    this.phase = 'playing';
    this.nextWakeAt = now;
    this.options.onEvent({ kind: 'started' });
  }

  private handleDesync(step: number): void {
    if (this.knowsOfDesync) return;
    this.knowsOfDesync = true;
    this.options.toSimulator({ kind: 'desync' });
    this.options.onEvent({ kind: 'desync', step });
  }

  private handleEntry({ player, uplink }: Match, entry: LogEntry, now: number): void {
    const isFromPlayer = entry.type > LEAVE;
    if (isFromPlayer && entry.player === player && this.own.resolve(entry)) {
      uplink.answered(entry.sequence, now);
      return;
    }
    if (entry.verdict === 'cancelled') return;
    this.options.toSimulator({ kind: 'add', command: entry });
    if (isFromPlayer && entry.player !== player) this.options.onEvent({ kind: 'received', command: entry });
  }

  private handleInOrder({ player, rules, uplink, input }: Match, entry: LogEntry, now: number): void {
    if (entry.player !== player) return;
    if (entry.type === JOIN && entry.sequence > 0) {
      // The player is back after a leave, which let go of the input.
      this.earliestStep = Math.max(this.earliestStep, entry.step);
      input?.tellAgain();
    }
    if (rules.commands[entry.type]?.channel === 'stateUpdate') this.own.dropSupersededBy(entry);
    if (entry.type !== LEAVE || LEAVE_REASONS[entry.payload[0]] !== 'quit') return;
    this.own.dropAll();
    uplink.farewell = undefined;
    uplink.sendAcknowledgement(now);
    this.close(null);
  }

  private close(rejection: string | null): void {
    if (this.phase === 'closed') return;
    this.phase = 'closed';
    this.nextWakeAt = Number.POSITIVE_INFINITY;
    this.options.onEvent({ kind: 'closed', rejection });
  }
}

function decodeOrIgnore(bytes: Uint8Array): RelayPacket | undefined {
  try {
    return decodeRelayPacket(bytes);
  } catch (error) {
    if (error instanceof DecodeError) return undefined;
    throw error;
  }
}
