import { DecodeError } from '../bytes.ts';
import type { Game } from '../game.ts';
import {
  type ClientPacket,
  type ClientUpdate,
  decodeClientPacket,
  type Hello,
  MAX_PACKET_BYTES,
  PROTOCOL_VERSION,
  type SentCommand,
  type StepHash,
} from '../protocol/client-packet.ts';
import { JOIN, LEAVE, LEAVE_REASONS, type LeaveReason, type LogEntry } from '../protocol/log-entry.ts';
import { encodeRejection, encodeWelcome } from '../protocol/relay-packet.ts';
import type { MatchRules } from '../rules.ts';
import { type MatchSettings, nextTickTime, stepAt } from '../settings.ts';
import { Archive, type Upkeep } from './archive.ts';
import type { AuthorityEvent, PeerTraffic, Refusal } from './events.ts';
import { Gallery } from './gallery.ts';
import { OVER, objectionTo } from './greeting.ts';
import { HashChecks } from './hash-checks.ts';
import { HashReferee } from './hash-referee.ts';
import { type ChosenOpenness, NoRoomError, type Openness, opennessOf } from './openness.ts';
import { type Bulletin, type Peer, PlayerPeer } from './peer.ts';
import { Reference } from './reference.ts';
import { Roster } from './roster.ts';
import { isTooFarAhead, oldestOpenStep, ruleOn } from './ruling.ts';
import { StateSource } from './state-source.ts';
import { type Moment, Supply } from './supply.ts';
import { VerdictLog } from './verdict-log.ts';

export interface AuthorityOptions {
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  /** With the game, the relay simulates the sealed steps, and its hash says who is at fault in a desync. */
  readonly reference?: Game;
  readonly openness?: ChosenOpenness;
  /** For tests, whose matches are too short for the usual one. */
  readonly upkeep?: Upkeep | undefined;
  /** The address of a seat's first player is the seat's number. Others get theirs when they are admitted. */
  send(address: number, bytes: Uint8Array<ArrayBuffer>): void;
  onEvent(event: AuthorityEvent): void;
  /** The address is good no more, and its client should be told why. */
  onGone?(address: number, reason: string): void;
}

/** In ms. A steady stream of packets can put the timer off for ever. */
const TENDING_PERIOD = 100;

/** The relay's side of one match: it lets players in, gives each command its verdict and seals steps. */
export class Authority {
  /** When `handleTimer` next has work. It may move after any call. */
  nextWakeAt = Number.POSITIVE_INFINITY;
  /** No player is left. Those who quit may still be owed the end of the log. */
  isOver = false;
  readonly openness: Openness;
  private readonly settings: MatchSettings;
  private readonly log = new VerdictLog();
  private readonly roster: Roster;
  private readonly peers: readonly PlayerPeer[];
  private readonly gallery: Gallery;
  private readonly supply: Supply;
  private readonly checks: HashChecks;
  private readonly reference: Reference | undefined;
  private origin: number | undefined;
  private now: number;
  private tendedAt = 0;

  constructor(
    private readonly options: AuthorityOptions,
    private readonly createdAt: number,
  ) {
    const { settings, reference, send, onGone = () => {} } = options;
    const longest = { player: 0, nextSequence: 2 ** 32, settings, isLate: true, nextPresence: 2 ** 32, delay: 2 ** 20 };
    if (encodeWelcome(longest, PROTOCOL_VERSION).length > MAX_PACKET_BYTES) {
      throw new RangeError(`the settings and game options must fit a packet of ${MAX_PACKET_BYTES} bytes`);
    }
    this.settings = settings;
    this.openness = opennessOf(options.openness ?? {}, settings);
    this.now = createdAt;
    const context = { settings, log: this.log, send };
    const { spectatorDelay } = this.openness;
    this.roster = new Roster(context, this.openness, onGone);
    this.peers = this.roster.players;
    this.gallery = new Gallery(this.roster, spectatorDelay);
    const referee = new HashReferee(settings.players);
    this.checks = new HashChecks(referee, this.peers, this.openness.recover, options.onEvent);
    this.reference = reference && new Reference(reference, settings, referee);
    this.supply = new Supply(
      context,
      new Archive(context, this.roster, spectatorDelay, options.upkeep),
      new StateSource(settings, this.roster, referee, this.reference),
    );
  }

  get traffic(): PeerTraffic[] {
    return this.roster.seated.map((peer) => ({ ...peer.traffic }));
  }

  /** How many entries of the log it holds. */
  get keptEntries(): number {
    return this.log.count - this.log.first;
  }

  /** To the seat that is named, or to the first that is empty or was left for good. Throws `NoRoomError`. */
  admitPlayer(seat?: number): { player: number; address: number } {
    if (this.isOver) throw new NoRoomError(OVER);
    const { player, address } = this.roster.admitPlayer(seat);
    return { player, address };
  }

  /** Returns its address. Throws `NoRoomError`. */
  admitSpectator(now: number): number {
    if (this.isOver) throw new NoRoomError(OVER);
    return this.roster.admitSpectator(now).address;
  }

  /** The address comes from the connection, never from the packet. */
  handlePacket(address: number, bytes: Uint8Array, now: number): void {
    // A seal must never be taken back, whatever the host's clock does.
    this.now = Math.max(this.now, now);
    const peer = this.roster.at(address);
    if (!peer) {
      this.options.send(address, encodeRejection(this.isOver ? OVER : 'the token is no longer good'));
      return;
    }
    peer.traffic.packetsIn++;
    peer.traffic.bytesIn += bytes.length;
    const packet = this.decode(peer, bytes);
    if (!packet) return;
    if (packet.kind === 'hello') this.handleHello(peer, packet);
    else if (peer instanceof PlayerPeer) this.handleUpdate(peer, packet);
    else this.handleSpectator(peer, packet);
    if (this.origin !== undefined && this.now - this.tendedAt > TENDING_PERIOD) this.tend();
    this.flush();
  }

  handleTimer(now: number): void {
    this.now = Math.max(this.now, now);
    this.nextWakeAt = Number.POSITIVE_INFINITY;
    if (this.origin === undefined) return;
    this.reference?.advanceTo(this.sealed);
    for (const peer of this.peers) if (peer.isServed && peer.isSilent(this.now)) this.drop(peer);
    this.roster.sweep();
    const bulletin = this.bulletin();
    this.tend();
    for (const peer of this.peers) peer.tick(bulletin, this.now);
    this.flush();
    this.gallery.tick(bulletin, this.now);
  }

  private get matchTime(): number {
    return this.origin === undefined ? 0 : this.now - this.origin;
  }

  private get sealed(): number {
    return oldestOpenStep(this.settings, this.matchTime);
  }

  private tend(): void {
    this.tendedAt = this.now;
    this.gallery.noteSeal({ step: this.sealed, logCount: this.log.count }, this.now);
    this.supply.tick(this.moment());
  }

  private moment(): Moment {
    const { now, sealed } = this;
    return { now, sealed, visible: this.gallery.visibleStep(sealed) };
  }

  private decode(peer: Peer, bytes: Uint8Array): ClientPacket | undefined {
    try {
      return decodeClientPacket(bytes);
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      if (peer instanceof PlayerPeer) this.refuse(peer, 'malformed');
      return undefined;
    }
  }

  private handleHello(peer: Peer, hello: Hello): void {
    const { now } = this;
    const objection = objectionTo(peer, hello, this.isOver, this.log.first);
    if (objection) {
      peer.reject(objection, now);
      return;
    }
    const isPlayer = peer instanceof PlayerPeer;
    const isFresh = hello.logCount === 0;
    peer.version = hello.version;
    peer.heardAt = now;
    // A reloaded page has lost even the entries that it acknowledged out of order.
    if (peer.standing === 'dropped' || isFresh) peer.downlink.startOver(now);
    if (peer.standing === 'dropped') peer.standing = 'returning';
    if (peer.standing === 'absent') {
      peer.standing = 'connected';
      if (isPlayer) this.options.onEvent({ kind: 'connected', at: now, player: peer.player });
    }
    // A client that has some of the log was welcomed before, and the hellos of an outage come all at once.
    if (!isFresh) return;
    this.supply.cancel(peer);
    const own = isPlayer
      ? { player: peer.player, nextSequence: peer.intake.nextSequence, nextPresence: peer.nextPresence, delay: 0 }
      : { player: undefined, nextSequence: 0, nextPresence: 0, delay: this.openness.spectatorDelay };
    const isLate = this.origin !== undefined || (isPlayer && !this.isAwaited(peer));
    peer.send(encodeWelcome({ ...own, settings: this.settings, isLate }, hello.version), now);
  }

  /** What players and spectators have in common. */
  private takeUpdate(peer: Peer, update: ClientUpdate): void {
    const { now, supply } = this;
    peer.handleUpdate(update, now - this.createdAt, now);
    peer.needsStart = update.ready === this.options.rules.fingerprint;
    if (update.ready !== undefined && !peer.needsStart) {
      if (peer instanceof PlayerPeer) this.refuse(peer, 'otherGame');
      peer.reject("the game's declarations or options differ from the relay's: use the same build", now);
    }
    if (update.handover || supply.isBusy) supply.handle(peer, update.handover, this.moment());
  }

  private handleSpectator(peer: Peer, update: ClientUpdate): void {
    if (!peer.isServed) return;
    this.takeUpdate(peer, update);
    if (update.leaving) this.roster.dismiss(peer, 'the spectator has left');
    else this.gallery.flush(peer, this.bulletin(), this.now);
  }

  private handleUpdate(peer: PlayerPeer, update: ClientUpdate): void {
    if (!peer.isServed && peer.standing !== 'quit') {
      this.refuse(peer, 'notPlaying');
      return;
    }
    if (this.isOver && peer.standing !== 'quit') {
      peer.reject(OVER, this.now);
      return;
    }
    this.takeUpdate(peer, update);
    if (peer.needsStart && peer.standing === 'connected') this.handleReady(peer);
    if (peer.standing === 'returning' && peer.downlink.acknowledged >= peer.joinsAtCount) this.join(peer);
    if (peer.delivery) peer.sendPieces(this.bulletin(), this.now);
    if (peer.standing !== 'playing') return;
    for (const command of update.commands) this.judge(peer, command);
    for (const hash of update.hashes) this.checkHash(peer, hash);
    if (update.leaving) this.leave(peer, 'quit');
  }

  private handleReady(peer: PlayerPeer): void {
    if (this.origin !== undefined) {
      peer.standing = 'returning';
      peer.joinsAtCount = this.log.count;
      return;
    }
    peer.standing = 'ready';
    if (this.peers.some((other) => other.standing !== 'ready' && this.isAwaited(other))) return;
    this.start(this.peers.filter(({ standing }) => standing === 'ready'));
  }

  private isAwaited({ player }: PlayerPeer): boolean {
    return !this.openness.emptySeats.includes(player);
  }

  private start(starters: readonly PlayerPeer[]): void {
    // Long enough for the news to reach the slowest player although it is lost once.
    const slowest = Math.max(...starters.map(({ downlink }) => downlink.budget.resendDelay));
    this.origin = this.now + this.settings.startLead + slowest;
    this.options.onEvent({ kind: 'started', at: this.now, origin: this.origin });
    for (const peer of starters) {
      peer.needsStart = true;
      this.join(peer);
    }
    // The wait for the start is no silence of theirs.
    for (const spectator of this.roster.spectators) spectator.heardAt = this.now;
  }

  private judge(peer: PlayerPeer, command: SentCommand): void {
    const rule = command.type > LEAVE ? this.options.rules.commands[command.type] : undefined;
    if (!rule) this.refuse(peer, 'unknownCommand');
    else if (!peer.intake.isNew(command, rule)) return;
    else if (isTooFarAhead(this.settings, command.step, this.matchTime)) this.refuse(peer, 'futureStep');
    else if (!peer.intake.admit(command, rule, this.matchTime)) this.refuse(peer, 'tooFast');
    else {
      const { verdict, step } = ruleOn(this.settings, rule, command.step, this.matchTime);
      const { sequence, type, payload } = command;
      const entry = { index: this.log.count, verdict, player: peer.player, sequence, step, type, payload };
      this.append(entry, command.step, rule.downChannel === 'allCost');
    }
  }

  private append(entry: LogEntry, askedStep: number, isAllCost: boolean): void {
    this.log.append(entry, isAllCost);
    this.reference?.add(entry);
    this.options.onEvent({ kind: 'logged', at: this.now, entry, askedStep });
  }

  private appendPresence(peer: PlayerPeer, type: number, payload: Uint8Array): void {
    const { player, nextPresence: sequence } = peer;
    const step = stepAt(this.settings, this.matchTime);
    peer.presence = { index: this.log.count, verdict: 'onTime', player, sequence, step, type, payload };
    this.append(peer.presence, step, true);
  }

  private join(peer: PlayerPeer): void {
    peer.standing = 'playing';
    this.appendPresence(peer, JOIN, new Uint8Array(0));
  }

  private leave(peer: PlayerPeer, reason: LeaveReason): void {
    peer.standing = reason === 'quit' ? 'quit' : 'dropped';
    this.appendPresence(peer, LEAVE, Uint8Array.of(LEAVE_REASONS.indexOf(reason)));
    peer.joinsAtCount = this.log.count;
    if (reason === 'quit') peer.downlink.limit = this.log.count;
    this.isOver = !this.peers.some(({ standing }) => standing === 'playing');
    this.options.onEvent({ kind: 'left', at: this.now, player: peer.player, reason });
    if (!this.isOver) return;
    const { endStep } = this.settings;
    this.gallery.lastStep = Math.min(stepAt(this.settings, this.matchTime) + 1, endStep ?? Number.POSITIVE_INFINITY);
    this.options.onEvent({ kind: 'ended', at: this.now, traffic: this.traffic });
  }

  private drop(peer: PlayerPeer): void {
    if (peer.standing === 'playing') this.leave(peer, 'silent');
    else if (peer.standing === 'quit') peer.downlink.limit = 0;
    // One who was never ready must still show that it has the same game.
    else peer.standing = peer.standing === 'connected' ? 'absent' : 'dropped';
  }

  private checkHash(peer: PlayerPeer, reported: StepHash): void {
    if (reported.step > this.sealed) return;
    this.reference?.advanceTo(this.sealed);
    this.checks.handleHash(peer, reported, this.now);
  }

  /** Frees what the game's custom fields hold. */
  release(): void {
    this.reference?.release();
  }

  private bulletin(): Bulletin {
    return {
      seal: { step: this.sealed, logCount: this.log.count },
      startTime: this.origin === undefined ? undefined : this.origin - this.createdAt,
      desyncStep: this.checks.desyncStep,
    };
  }

  private flush(): void {
    // Most packets are bare acknowledgements, and need none.
    let bulletin: Bulletin | undefined;
    let dueAt = this.roster.spectators.size > 0 || this.supply.isBusy ? this.now : Number.POSITIVE_INFINITY;
    for (const peer of this.peers) {
      if (peer.hasUrgent(this.now)) {
        bulletin ??= this.bulletin();
        peer.flush(bulletin, this.now);
      }
      dueAt = Math.min(dueAt, peer.dueAt(this.now));
    }
    if (this.origin === undefined) return;
    const tickAt = this.origin + nextTickTime(this.settings, Math.max(this.now, dueAt) - this.origin);
    // An acknowledgement calls off the wake-up for its repeat, unless a simulation has to keep pace.
    const isCalledOff = dueAt > Math.max(this.now, this.nextWakeAt) && !this.reference;
    if (isCalledOff || tickAt < this.nextWakeAt) this.nextWakeAt = tickAt;
  }

  private refuse(peer: PlayerPeer, reason: Refusal): void {
    this.options.onEvent({ kind: 'refused', at: this.now, player: peer.player, reason });
  }
}
