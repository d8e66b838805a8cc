import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { Authority, type AuthorityEvent, type MatchSettings, type PeerTraffic } from '../../engine/internal.ts';
import { type Counters, type EndReason, increment } from '../counters.ts';
import type { RelayLimits } from '../options.ts';
import type { AlarmClock, Sleeper } from './alarm-clock.ts';
import type { MatchTerms, PlayerTicket, SpectatorTicket } from './request.ts';
import { Seat } from './seat.ts';

export interface MatchOutcome {
  /** `finished`: its players left. `ended`: by control. `idle`: it never started. `failed`: see `error`. */
  readonly reason: EndReason;
  readonly error: string | null;
  readonly traffic: readonly PeerTraffic[];
}

export interface Watcher {
  /** Times are those of `performance.now`. */
  onEvent(event: AuthorityEvent): void;
  onEnd(outcome: MatchOutcome): void;
}

/** What all matches of a relay share. */
export interface MatchHost {
  readonly limits: RelayLimits;
  readonly counters: Counters;
  readonly logger: Logger;
  readonly clock: AlarmClock;
  /** By token. */
  readonly seats: Map<string, Seat>;
  onEnd(match: HostedMatch, outcome: MatchOutcome): void;
}

/** How long the last players and the spectators have to acknowledge the end of the log, in ms. */
const PARTING_TIME = 10_000;

const FAREWELLS: Record<EndReason, string | undefined> = {
  finished: undefined,
  ended: 'the match was ended',
  idle: 'the match did not start in time',
  failed: 'the match failed on the relay',
  shutdown: 'the relay is shutting down',
};

/** The engine's authority, given a clock and connections. Whatever it throws ends this match alone. */
export class HostedMatch implements Sleeper {
  readonly id = randomUUID();
  /** Of the players that it starts with, by seat. An empty seat has an empty one. */
  readonly tokens: readonly string[];
  readonly simulated: boolean;
  wakeAt: number;
  private readonly authority: Authority;
  private readonly settings: MatchSettings;
  /** By address. */
  private readonly seats = new Map<number, Seat>();
  private watchers: readonly Watcher[] = [];
  /** For the start; none during play; then for parting. */
  private deadline: number;
  private hasEnded = false;

  constructor(
    terms: MatchTerms,
    private readonly host: MatchHost,
  ) {
    const now = performance.now();
    this.simulated = terms.reference !== undefined;
    this.settings = terms.settings;
    this.authority = new Authority(
      {
        ...terms,
        send: (address, bytes) => this.seats.get(address)?.connection?.send(bytes),
        onEvent: (event) => this.record(event),
        onGone: (address, reason) => this.vacate(address, reason),
      },
      now,
    );
    this.tokens = Array.from({ length: terms.settings.players }, (_, player) =>
      this.authority.openness.emptySeats.includes(player) ? '' : this.seat(player, player),
    );
    this.deadline = now + host.limits.idleTime;
    this.wakeAt = Math.min(this.authority.nextWakeAt, this.deadline);
  }

  get traffic(): PeerTraffic[] {
    return this.authority.traffic;
  }

  admitPlayer(seat?: number): PlayerTicket {
    const { player, address } = this.authority.admitPlayer(seat);
    this.host.logger.info({ match: this.id, player }, 'player admitted');
    return { player, token: this.seat(address, player) };
  }

  admitSpectator(): SpectatorTicket {
    return { token: this.seat(this.authority.admitSpectator(performance.now()), undefined) };
  }

  handlePacket(address: number, bytes: Uint8Array, now: number): void {
    try {
      this.authority.handlePacket(address, bytes, now);
    } catch (error) {
      this.fail(error);
    }
    this.settle();
    this.host.clock.notice(this.wakeAt);
  }

  wake(now: number): void {
    try {
      if (now >= this.deadline) this.end(this.authority.isOver ? 'finished' : 'idle');
      else this.authority.handleTimer(now);
    } catch (error) {
      this.fail(error);
    }
    this.settle();
  }

  /** Returns the way to stop watching. */
  watch(watcher: Watcher): () => void {
    this.watchers = [...this.watchers, watcher];
    return () => {
      this.watchers = this.watchers.filter((other) => other !== watcher);
    };
  }

  end(reason: EndReason, error: string | null = null): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.wakeAt = Number.POSITIVE_INFINITY;
    for (const address of this.seats.keys()) this.vacate(address, FAREWELLS[reason]);
    let outcome = { reason, error, traffic: this.traffic };
    try {
      this.authority.release();
    } catch (failure) {
      outcome = { ...outcome, error: error ?? String(failure) };
    }
    this.host.onEnd(this, outcome);
    for (const watcher of this.watchers) watcher.onEnd(outcome);
  }

  /** Returns its token. */
  private seat(address: number, player: number | undefined): string {
    const seat = new Seat(this, address, player, this.settings);
    this.seats.set(address, seat);
    this.host.seats.set(seat.token, seat);
    return seat.token;
  }

  private vacate(address: number, farewell: string | undefined): void {
    const seat = this.seats.get(address);
    if (!seat) return;
    this.seats.delete(address);
    this.host.seats.delete(seat.token);
    seat.offered?.close();
    seat.connection?.close(farewell);
  }

  private fail(error: unknown): void {
    this.end('failed', error instanceof Error ? (error.stack ?? error.message) : String(error));
  }

  private settle(): void {
    const { logEntries } = this.host.limits;
    const { isOver, nextWakeAt, keptEntries } = this.authority;
    if (isOver && nextWakeAt === Number.POSITIVE_INFINITY) this.end('finished');
    if (keptEntries > logEntries) this.end('failed', `the log passed the limit of ${logEntries} entries`);
    if (!this.hasEnded) this.wakeAt = Math.min(nextWakeAt, this.deadline);
  }

  private record(event: AuthorityEvent): void {
    const { counters, logger } = this.host;
    if (event.kind === 'logged') {
      counters.verdicts[event.entry.verdict]++;
    } else if (event.kind === 'refused') {
      increment(counters.refused, event.reason);
    } else if (event.kind === 'started') {
      this.deadline = Number.POSITIVE_INFINITY;
    } else if (event.kind === 'ended') {
      this.deadline = event.at + PARTING_TIME + this.authority.openness.spectatorDelay;
    } else if (event.kind === 'desync') {
      counters.desyncs++;
      logger.warn({ match: this.id, step: event.step, atFault: event.atFault }, 'desync');
    }
    for (const watcher of this.watchers) watcher.onEvent(event);
  }
}
