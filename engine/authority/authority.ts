import { DecodeError } from '../bytes.ts';
import type { Game } from '../game.ts';
import { LinearRun } from '../linear-run.ts';
import {
  type ClientPacket,
  type ClientUpdate,
  decodeClientPacket,
  type Hello,
  MAX_PACKET_BYTES,
  OLDEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION,
  type SentCommand,
  type StepHash,
} from '../protocol/client-packet.ts';
import { JOIN, LEAVE, LEAVE_REASONS, type LeaveReason, type LogEntry } from '../protocol/log-entry.ts';
import { encodeRejection, encodeWelcome } from '../protocol/relay-packet.ts';
import type { MatchRules } from '../rules.ts';
import { type MatchSettings, nextTickTime, stepAt } from '../settings.ts';
import type { AuthorityEvent, PeerTraffic, Refusal } from './events.ts';
import { HashReferee } from './hash-referee.ts';
import { type Bulletin, Peer } from './peer.ts';
import { isTooFarAhead, oldestOpenStep, ruleOn } from './ruling.ts';
import { VerdictLog } from './verdict-log.ts';

export interface AuthorityOptions {
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  /** With the game, the relay simulates the sealed steps, and its hash says who is at fault in a desync. */
  readonly reference?: Game;
  send(player: number, bytes: Uint8Array<ArrayBuffer>): void;
  onEvent(event: AuthorityEvent): void;
}

const OVER = 'the match is over';

/** The relay's side of one match: it gives each command its verdict, seals steps and compares hashes. */
export class Authority {
  /** When `handleTimer` next has work. It may move after any call. */
  nextWakeAt = Number.POSITIVE_INFINITY;
  /** No player is left. Those who quit may still be owed the end of the log. */
  isOver = false;
  private readonly settings: MatchSettings;
  private readonly log = new VerdictLog();
  private readonly peers: Peer[];
  private readonly referee: HashReferee;
  private readonly reference: LinearRun | undefined;
  private origin: number | undefined;
  private desyncStep: number | undefined;
  private now: number;

  constructor(
    private readonly options: AuthorityOptions,
    private readonly createdAt: number,
  ) {
    const { settings, reference, send } = options;
    if (encodeWelcome(0, 2 ** 32, settings, PROTOCOL_VERSION).length > MAX_PACKET_BYTES) {
      throw new RangeError(`the settings and game options must fit a packet of ${MAX_PACKET_BYTES} bytes`);
    }
    this.settings = settings;
    this.now = createdAt;
    this.peers = Array.from({ length: settings.players }, (_, player) => new Peer(player, settings, this.log, send));
    this.referee = new HashReferee(settings.players);
    this.reference = reference && new LinearRun(reference, settings);
  }

  get traffic(): PeerTraffic[] {
    return this.peers.map((peer) => ({ ...peer.traffic }));
  }

  /** The player comes from the connection, never from the packet. */
  handlePacket(player: number, bytes: Uint8Array, now: number): void {
    // A seal must never be taken back, whatever the host's clock does.
    this.now = Math.max(this.now, now);
    const peer = this.peers[player];
    peer.traffic.packetsIn++;
    peer.traffic.bytesIn += bytes.length;
    const packet = this.decode(peer, bytes);
    if (!packet) return;
    if (packet.kind === 'hello') this.handleHello(peer, packet);
    else this.handleUpdate(peer, packet);
    this.flush();
  }

  handleTimer(now: number): void {
    this.now = Math.max(this.now, now);
    this.nextWakeAt = Number.POSITIVE_INFINITY;
    if (this.origin === undefined) return;
    this.advanceReference();
    for (const peer of this.peers) if (peer.isServed && peer.isSilent(this.now)) this.drop(peer);
    const bulletin = this.bulletin();
    for (const peer of this.peers) peer.tick(bulletin, this.now);
    this.flush();
  }

  private get matchTime(): number {
    return this.origin === undefined ? 0 : this.now - this.origin;
  }

  private decode(peer: Peer, bytes: Uint8Array): ClientPacket | undefined {
    try {
      return decodeClientPacket(bytes);
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      this.refuse(peer, 'malformed');
      return undefined;
    }
  }

  private handleHello(peer: Peer, { version, logCount }: Hello): void {
    if (version < OLDEST_PROTOCOL_VERSION || version > PROTOCOL_VERSION) {
      const spoken = `${OLDEST_PROTOCOL_VERSION} to ${PROTOCOL_VERSION}`;
      this.reject(peer, `the relay speaks protocol ${spoken}, the client ${version}`);
      return;
    }
    if (this.isOver && peer.standing !== 'quit') {
      this.reject(peer, OVER);
      return;
    }
    // One who quit may still fetch the end of the log, but not begin anew.
    if (peer.standing === 'quit' && logCount === 0) {
      this.reject(peer, 'the player has left the match for good');
      return;
    }
    peer.version = version;
    peer.heardAt = this.now;
    // A reloaded page has lost even the entries that it acknowledged out of order.
    if (peer.standing === 'dropped' || logCount === 0) peer.downlink.startOver(this.now);
    if (peer.standing === 'dropped') peer.standing = 'returning';
    if (peer.standing === 'absent') {
      peer.standing = 'connected';
      this.options.onEvent({ kind: 'connected', at: this.now, player: peer.player });
    }
    // A client that has some of the log was welcomed before, and the hellos of an outage come all at once.
    if (logCount === 0)
      peer.send(encodeWelcome(peer.player, peer.intake.nextSequence, this.settings, version), this.now);
  }

  private handleUpdate(peer: Peer, update: ClientUpdate): void {
    if (peer.standing === 'absent' || peer.standing === 'dropped') {
      this.refuse(peer, 'notPlaying');
      return;
    }
    if (this.isOver && peer.standing === 'returning') {
      this.reject(peer, OVER);
      return;
    }
    peer.heardAt = this.now;
    peer.downlink.handleUpdate(update, this.now);
    if (update.ping) peer.pong = { id: update.ping.id, relayTime: this.now - this.createdAt };
    peer.needsStart = update.ready === this.options.rules.fingerprint;
    if (update.ready !== undefined) this.handleReady(peer);
    if (peer.standing === 'returning' && !this.isOver && peer.downlink.acknowledged >= peer.leftAtCount)
      this.join(peer);
    if (peer.standing !== 'playing') return;
    for (const command of update.commands) this.judge(peer, command);
    for (const hash of update.hashes) this.checkHash(peer, hash);
    if (update.leaving) this.leave(peer, 'quit');
  }

  private handleReady(peer: Peer): void {
    if (!peer.needsStart) {
      this.refuse(peer, 'otherGame');
      this.reject(peer, "the game's declarations or options differ from the relay's: use the same build");
      return;
    }
    if (peer.standing !== 'connected') return;
    peer.standing = 'ready';
    if (this.peers.every(({ standing }) => standing === 'ready')) this.start();
  }

  private start(): void {
    // Long enough for the news to reach the slowest player although it is lost once.
    const slowest = Math.max(...this.peers.map(({ downlink }) => downlink.budget.resendDelay));
    this.origin = this.now + this.settings.startLead + slowest;
    this.options.onEvent({ kind: 'started', at: this.now, origin: this.origin });
    for (const peer of this.peers) {
      peer.needsStart = true;
      this.join(peer);
    }
  }

  private judge(peer: Peer, command: SentCommand): void {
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
    if (entry.verdict !== 'cancelled') this.reference?.add(entry);
    this.options.onEvent({ kind: 'logged', at: this.now, entry, askedStep });
  }

  private appendPresence(peer: Peer, type: number, payload: Uint8Array): void {
    const { player } = peer;
    const step = stepAt(this.settings, this.matchTime);
    const sequence = peer.presenceChanges++;
    this.append({ index: this.log.count, verdict: 'onTime', player, sequence, step, type, payload }, step, true);
  }

  private join(peer: Peer): void {
    peer.standing = 'playing';
    this.appendPresence(peer, JOIN, new Uint8Array(0));
  }

  private leave(peer: Peer, reason: LeaveReason): void {
    peer.standing = reason === 'quit' ? 'quit' : 'dropped';
    this.appendPresence(peer, LEAVE, Uint8Array.of(LEAVE_REASONS.indexOf(reason)));
    peer.leftAtCount = this.log.count;
    if (reason === 'quit') peer.downlink.limit = this.log.count;
    this.options.onEvent({ kind: 'left', at: this.now, player: peer.player, reason });
    if (this.peers.some(({ standing }) => standing === 'playing')) return;
    this.isOver = true;
    this.options.onEvent({ kind: 'ended', at: this.now, traffic: this.traffic });
  }

  private drop(peer: Peer): void {
    if (peer.standing === 'playing') this.leave(peer, 'silent');
    else if (peer.standing === 'quit') peer.downlink.limit = 0;
    else peer.standing = 'dropped';
  }

  private checkHash(peer: Peer, reported: StepHash): void {
    const { step } = reported;
    if (step > oldestOpenStep(this.settings, this.matchTime)) return;
    this.advanceReference();
    const check = this.referee.report(peer.player, reported);
    if (!check) return;
    this.options.onEvent({ kind: 'hashChecked', at: this.now, step, player: peer.player, ...check });
    if (check.equal) {
      peer.agreedStep = step;
      if (check.against !== null) this.peers[check.against].agreedStep = step;
    } else if (this.desyncStep === undefined) {
      this.desyncStep = step;
      const atFault = check.against === null ? peer.player : null;
      this.options.onEvent({ kind: 'desync', at: this.now, step, atFault });
    }
  }

  /** Frees what the game's custom fields hold. */
  release(): void {
    this.reference?.model.release();
  }

  private advanceReference(): void {
    const { reference } = this;
    if (!reference) return;
    const sealed = oldestOpenStep(this.settings, this.matchTime);
    while (reference.step < sealed && !reference.isOver) {
      reference.advance();
      if (reference.isHashed) this.referee.addReference({ step: reference.step, hash: reference.hash() });
    }
  }

  private bulletin(): Bulletin {
    return {
      seal: { step: oldestOpenStep(this.settings, this.matchTime), logCount: this.log.count },
      startTime: this.origin === undefined ? undefined : this.origin - this.createdAt,
      desyncStep: this.desyncStep,
    };
  }

  private flush(): void {
    // Most packets are bare acknowledgements, and need none.
    let bulletin: Bulletin | undefined;
    let dueAt = Number.POSITIVE_INFINITY;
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

  private reject(peer: Peer, reason: string): void {
    peer.send(encodeRejection(reason), this.now);
  }

  private refuse(peer: Peer, reason: Refusal): void {
    this.options.onEvent({ kind: 'refused', at: this.now, player: peer.player, reason });
  }
}
