import { DecodeError } from '../bytes.ts';
import { encodeHello, SEQUENCE_WINDOW, type StepHash } from '../protocol/client-packet.ts';
import type { Cover, Handover } from '../protocol/handover.ts';
import { type EncodedCommand, JOIN, LEAVE, LEAVE_REASONS, type LogEntry } from '../protocol/log-entry.ts';
import {
  decodeRelayPacket,
  type RelayPacket,
  type RelayUpdate,
  SPECTATOR_PERIOD,
  type Welcome,
} from '../protocol/relay-packet.ts';
import type { MatchRules } from '../rules.ts';
import { type MatchSettings, nextTickTime, sealTime, stepAt, stepLength } from '../settings.ts';
import type { FromSimulator, ToSimulator } from '../waves/messages.ts';
import { CatchUp } from './catch-up.ts';
import { Donation } from './donation.ts';
import type { SessionEvent } from './events.ts';
import { InputDelay, OUTAGE } from './input-delay.ts';
import { LogMirror } from './log-mirror.ts';
import { OwnCommands } from './own-commands.ts';
import { OwnInput } from './own-input.ts';
import { RelayClock } from './relay-clock.ts';
import { Resumption } from './resumption.ts';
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

interface Match extends Omit<Welcome, 'kind'> {
  readonly rules: MatchRules;
  readonly uplink: Uplink;
  readonly input: OwnInput | undefined;
  readonly inputDelay: InputDelay;
  readonly donation: Donation;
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
  private readonly catchUp = new CatchUp(this.log);
  private readonly own: OwnCommands;
  private readonly resumption: Resumption;
  private match: Match | undefined;
  private startTime = 0;
  private nextSequence = 0;
  /** No command is stamped with a step before this, so a falling delay does not reorder them. */
  private earliestStep = 0;
  private isLoaded = false;
  /** The relay takes this player's commands, or will from the start. */
  private isSeated = false;
  private owesHush = false;
  private waveStep = 0;
  /** A spectator leaves once it has seen this step. */
  private lastStep = Number.POSITIVE_INFINITY;
  private lastHashes: StepHash[] = [];
  private knowsOfDesync = false;
  private heardAt = 0;
  private helloAt = Number.NEGATIVE_INFINITY;
  private issuedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly options: SessionOptions) {
    this.own = new OwnCommands(options.toSimulator, options.onEvent);
    this.resumption = new Resumption(options.toSimulator);
  }

  /** Smoothed, in ms. */
  get rtt(): number {
    return this.clock.rtt;
  }

  /** The steps between issuing a command and running it. */
  get inputDelay(): number {
    return this.match?.inputDelay.steps ?? 0;
  }

  /** The view is at the present, and a player who came late has joined. */
  get isCaughtUp(): boolean {
    return this.isSeated && !this.catchUp.isOn;
  }

  /** Own commands that have neither a verdict nor been dropped. */
  get unresolved(): EncodedCommand[] {
    return this.own.unresolved;
  }

  silence(now: number): number {
    return now - this.heardAt;
  }

  /**
   * The relay's clock as this client estimates it, in ms from the start. Undefined until the start is known.
   * A spectator's is behind by as long as a step's seal takes to reach it.
   */
  matchTime(now: number): number | undefined {
    if (this.phase === 'connecting' || this.phase === 'synchronising') return undefined;
    const time = this.clock.read(now) - this.startTime;
    if (!this.match || this.match.player !== undefined) return time;
    const { settings, delay } = this.match;
    return (
      time - settings.timeout - delay - stepLength(settings) - 2 * SPECTATOR_PERIOD - this.clock.shortRoundTrip / 2
    );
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
    if (this.silence(now) > OUTAGE) this.match?.inputDelay.handleOutageEnd(now);
    this.heardAt = now;
    if (packet.kind === 'rejection') this.close(packet.reason);
    else if (packet.kind === 'welcome') this.handleWelcome(packet);
    else if (this.match) this.handleUpdate(this.match, packet, now);
  }

  handleWave(step: number): void {
    this.catchUp.handleWave(step);
    this.waveStep = step;
  }

  handleSimulator(message: FromSimulator): void {
    const { match } = this;
    if (message.kind === 'loaded') this.isLoaded = true;
    else if (!match) return;
    else if (message.kind === 'hash') this.handleHash(match, { step: message.step, hash: message.hash }, message.last);
    else if (message.kind === 'donated') match.donation.handleState(message.step, message.state);
    else if (message.kind === 'restored') {
      const cover = this.resumption.handleChecked(message.isSound);
      match.uplink.owesAcknowledgement = true;
      if (cover) this.goOnFrom(match, cover);
    }
  }

  handleTimer(now: number): void {
    if (this.phase === 'closed') return;
    this.nextWakeAt = now + TICK_BEFORE_START;
    const isUnanswered = !this.match || this.helloAt >= this.heardAt;
    const isLost = isUnanswered || this.silence(now) > HELLO_AFTER_SILENCE + this.clock.longRoundTrip;
    if (isLost && now - this.helloAt >= Math.max(HELLO_PERIOD, this.clock.rtt)) this.reconnect(now);
    if (!this.match) return;
    const { player, settings, rules, uplink } = this.match;
    const matchTime = this.matchTime(now);
    if (matchTime !== undefined) {
      this.movePresent(this.match, matchTime, now);
      this.nextWakeAt = now + Math.max(nextTickTime(settings, matchTime) - matchTime, 0.05);
    } else if (this.isLoaded && this.clock.answers >= PROBES_BEFORE_READY) uplink.ready = rules.fingerprint;
    this.tellInput(this.match, now);
    if (this.waveStep >= this.lastStep) this.leave();
    if (this.phase === 'leaving' && this.mayLeave(uplink, now)) uplink.farewell = this.lastHashes;
    if (player === undefined && uplink.farewell) this.part(uplink, now);
    else uplink.tick(now, matchTime === undefined ? 'beforeStart' : player === undefined ? 'watching' : 'playing');
  }

  private send(match: Match, type: number, payload: Uint8Array, now: number): EncodedCommand | undefined {
    const { player, settings, rules, uplink } = match;
    if (this.phase !== 'playing' || !this.isSeated || player === undefined) return undefined;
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
    if (!input || this.phase !== 'playing' || !this.isSeated) return undefined;
    const payload = input.untold;
    if (!payload) return null;
    const command = this.send(match, input.type, payload, now);
    if (command) input.markTold();
    return command;
  }

  private movePresent({ player, settings }: Match, matchTime: number, now: number): void {
    if (this.catchUp.holdsPresent) return;
    const bounded = matchTime - Math.max(0, this.silence(now) - settings.predictionLimit);
    const last = player === undefined ? Math.min(this.log.sealedStep, this.lastStep) : settings.endStep;
    const step = Math.min(stepAt(settings, bounded), last ?? Number.POSITIVE_INFINITY);
    if (step <= this.present) return;
    if (this.owesHush) this.options.toSimulator({ kind: 'hush', step });
    this.owesHush = false;
    this.present = step;
    this.options.toSimulator({ kind: 'present', step });
  }

  /** The relay takes nothing after a leave, so it must not overtake a state update that is still on its way. */
  private mayLeave(uplink: Uplink, now: number): boolean {
    return !uplink.hasUnanswered && (this.own.count === 0 || now - this.issuedAt > 2 * uplink.resendDelay);
  }

  private handleWelcome(welcome: Welcome): void {
    if (this.phase !== 'connecting') return;
    const { player, nextSequence, settings, isLate, nextPresence } = welcome;
    const uplink = new Uplink(settings, this.clock, this.log, this.resumption, this.options.send);
    const rules = this.options.rulesFor(settings);
    const input = player === undefined ? undefined : rules.input && new OwnInput(rules.input);
    // The page before a reload may have left a key down.
    if (nextSequence > 0) input?.tellAgain();
    const donation = new Donation(uplink, this.options.toSimulator);
    this.match = { ...welcome, rules, uplink, input, inputDelay: new InputDelay(settings), donation };
    // Joins and leaves take turns, so after an odd number of them the player is in.
    this.isSeated = !isLate || player === undefined || nextPresence % 2 === 1;
    this.nextSequence = nextSequence;
    this.phase = 'synchronising';
    this.options.onEvent({ kind: 'welcomed', player, settings });
    this.options.toSimulator({ kind: 'start', settings });
    if (isLate) this.wishForState(false);
  }

  private wishForState(isRecovery: boolean): void {
    if (!isRecovery) this.catchUp.awaitState();
    if (this.resumption.isOn) return;
    this.resumption.begin(this.log.sealedStep, this.own.oldestSequence ?? this.nextSequence);
  }

  private handleHandover(
    { uplink }: Match,
    { pieces, firstEntry = 0, astrayStep = 0, lastStep }: Handover,
    now: number,
  ): void {
    if (firstEntry > this.log.count) this.wishForState(false);
    if (this.resumption.wantsRecovery(astrayStep, now)) this.wishForState(true);
    this.lastStep = lastStep ?? this.lastStep;
    if (!pieces) return;
    uplink.owesAcknowledgement = true;
    this.resumption.handlePieces(pieces);
  }

  private goOnFrom(match: Match, { step, logCount, ownEntries }: Cover): void {
    const isRecovery = !this.catchUp.holdsPresent;
    const { count } = this.log;
    const now = this.heardAt;
    this.log.skipTo(logCount, step);
    this.catchUp.handleState();
    this.owesHush = !isRecovery;
    if (isRecovery) this.resumption.recoveredAt = now;
    this.waveStep = step;
    this.options.onEvent({ kind: 'restored', step, isRecovery });
    for (const entry of ownEntries.filter(({ index }) => index >= count)) {
      if (entry.type > LEAVE && this.own.resolve(entry)) match.uplink.answered(entry.sequence, now);
      this.handleInOrder(match, entry, now);
    }
    this.handleSealed();
  }

  private handleHash({ player, uplink, donation }: Match, hash: StepHash, isLast: boolean): void {
    this.resumption.hashedStep = hash.step;
    if (isLast) {
      this.lastHashes = [hash];
      this.catchUp.handleEnd();
      this.leave();
    } else if (player !== undefined) {
      uplink.addHash(hash);
      donation.handleHash(hash);
    }
  }

  private handleUpdate(match: Match, update: RelayUpdate, now: number): void {
    const { pong, startTime, agreedStep, desyncStep, handover, entries } = update;
    if (this.phase === 'closed') {
      if (entries.length > 0) match.uplink.sendAcknowledgement(now);
      return;
    }
    if (startTime !== undefined && match.uplink.ready !== undefined) this.start(match, startTime, now);
    if (pong) this.handlePong(match, pong, now);
    if (agreedStep !== undefined) this.options.toSimulator({ kind: 'agreed', step: agreedStep });
    if (desyncStep !== undefined) this.handleDesync(desyncStep);
    match.donation.handleUpdate(update, now);
    if (handover) this.handleHandover(match, handover, now);
    if (entries.length > 0) match.uplink.owesAcknowledgement = true;
    for (const entry of entries) if (this.log.add(entry)) this.handleEntry(match, entry, now);
    for (let entry = this.log.nextInOrder(); entry; entry = this.log.nextInOrder())
      this.handleInOrder(match, entry, now);
    const sealsMore = this.log.addSeal(update.seal);
    this.catchUp.handleSeal(update.seal, match.settings, this.present);
    if (sealsMore) this.handleSealed();
  }

  private handleSealed(): void {
    this.own.withdrawBefore(this.log.sealedStep);
    this.options.toSimulator({ kind: 'seal', step: this.log.sealedStep });
  }

  private handlePong(
    { uplink, inputDelay }: Match,
    { id, relayTime }: NonNullable<RelayUpdate['pong']>,
    now: number,
  ): void {
    const rtt = this.clock.pong(id, relayTime, now);
    if (rtt === undefined) return;
    uplink.probeAnswered(now);
    inputDelay.handleProbe(relayTime - this.clock.estimate(now - rtt), now - rtt, now);
    this.options.onEvent({ kind: 'probe', rtt });
  }

  private start({ uplink }: Match, startTime: number, now: number): void {
    uplink.ready = undefined;
    this.startTime = startTime;
    this.phase = 'playing';
    this.nextWakeAt = now;
    if (this.isSeated) this.options.onEvent({ kind: 'started' });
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

  private handleInOrder(match: Match, entry: LogEntry, now: number): void {
    const { player, rules, uplink, nextPresence } = match;
    if (entry.player !== player || (entry.type <= LEAVE && entry.sequence < nextPresence)) return;
    if (entry.type === JOIN) this.handleJoin(match, entry);
    if (rules.commands[entry.type]?.channel === 'stateUpdate') this.own.dropSupersededBy(entry);
    if (entry.type !== LEAVE || LEAVE_REASONS[entry.payload[0]] !== 'quit') return;
    this.own.dropAll();
    uplink.farewell = undefined;
    this.part(uplink, now);
  }

  private handleJoin({ input }: Match, { step, sequence }: LogEntry): void {
    this.earliestStep = Math.max(this.earliestStep, step);
    // The player is back after a leave, which let go of the input.
    if (sequence > 0) input?.tellAgain();
    if (this.isSeated) return;
    this.isSeated = true;
    if (this.phase === 'playing') this.options.onEvent({ kind: 'started' });
  }

  /** If this last word is lost, the relay finds out by the silence. */
  private part(uplink: Uplink, now: number): void {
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
