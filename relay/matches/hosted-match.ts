import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { Authority, type AuthorityEvent, type PeerTraffic } from '../../engine/internal.ts';
import { type Counters, type EndReason, increment } from '../counters.ts';
import type { RelayLimits } from '../options.ts';
import type { AlarmClock, Sleeper } from './alarm-clock.ts';
import type { MatchTerms } from './request.ts';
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
  onEnd(match: HostedMatch, outcome: MatchOutcome): void;
}

/** How long the last players have to acknowledge the end of the log, in ms. */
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
  readonly seats: readonly Seat[];
  readonly simulated: boolean;
  wakeAt: number;
  private readonly authority: Authority;
  private watchers: readonly Watcher[] = [];
  /** For the start; none during play; then for parting. */
  private deadline: number;
  private logLength = 0;
  private hasEnded = false;

  constructor(
    terms: MatchTerms,
    private readonly host: MatchHost,
  ) {
    const now = performance.now();
    this.simulated = terms.reference !== undefined;
    this.seats = Array.from({ length: terms.settings.players }, (_, player) => new Seat(this, player, terms.settings));
    const send = (player: number, bytes: Uint8Array): void => this.seats[player].connection?.send(bytes);
    this.authority = new Authority({ ...terms, send, onEvent: (event) => this.record(event) }, now);
    this.deadline = now + host.limits.idleTime;
    this.wakeAt = Math.min(this.authority.nextWakeAt, this.deadline);
  }

  get traffic(): PeerTraffic[] {
    return this.authority.traffic;
  }

  handlePacket(player: number, bytes: Uint8Array, now: number): void {
    try {
      this.authority.handlePacket(player, bytes, now);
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
    for (const seat of this.seats) {
      seat.offered?.close();
      seat.connection?.close(FAREWELLS[reason]);
    }
    let outcome = { reason, error, traffic: this.traffic };
    try {
      this.authority.release();
    } catch (failure) {
      outcome = { ...outcome, error: error ?? String(failure) };
    }
    this.host.onEnd(this, outcome);
    for (const watcher of this.watchers) watcher.onEnd(outcome);
  }

  private fail(error: unknown): void {
    this.end('failed', error instanceof Error ? (error.stack ?? error.message) : String(error));
  }

  private settle(): void {
    const { logEntries } = this.host.limits;
    const { isOver, nextWakeAt } = this.authority;
    if (isOver && nextWakeAt === Number.POSITIVE_INFINITY) this.end('finished');
    if (this.logLength > logEntries) this.end('failed', `the log passed the limit of ${logEntries} entries`);
    if (!this.hasEnded) this.wakeAt = Math.min(nextWakeAt, this.deadline);
  }

  private record(event: AuthorityEvent): void {
    const { counters, logger } = this.host;
    if (event.kind === 'logged') {
      counters.verdicts[event.entry.verdict]++;
      this.logLength++;
    } else if (event.kind === 'refused') {
      increment(counters.refused, event.reason);
    } else if (event.kind === 'started') {
      this.deadline = Number.POSITIVE_INFINITY;
    } else if (event.kind === 'ended') {
      this.deadline = event.at + PARTING_TIME;
    } else if (event.kind === 'desync') {
      counters.desyncs++;
      logger.warn({ match: this.id, step: event.step, atFault: event.atFault }, 'desync');
    }
    for (const watcher of this.watchers) watcher.onEvent(event);
  }
}
