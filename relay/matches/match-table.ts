import type { Logger } from 'pino';
import { type Game, NoRoomError } from '../../engine/internal.ts';
import { type Counters, type EndReason, increment } from '../counters.ts';
import type { RelayLimits, Simulation } from '../options.ts';
import { AlarmClock } from './alarm-clock.ts';
import { HostedMatch, type MatchHost, type MatchOutcome } from './hosted-match.ts';
import { type MatchRequest, type MatchTicket, termsOf } from './request.ts';
import type { Seat } from './seat.ts';

/** A match can end between a caller's two calls, so its outcome stays readable for a while. */
const OUTCOMES_KEPT = 256;

/** The relay takes no match now, though the request is sound: try another relay. */
export class RelayUnavailableError extends Error {
  override name = 'RelayUnavailableError';

  constructor(readonly reason: 'full' | 'draining') {
    super(`the relay is ${reason}`);
  }
}

/** The matches of one relay, by id and by token. */
export class MatchTable implements MatchHost {
  readonly clock = new AlarmClock();
  readonly seats = new Map<string, Seat>();
  private readonly running = new Map<string, HostedMatch>();
  private readonly outcomes = new Map<string, MatchOutcome>();
  private draining: Promise<void> | undefined;
  private onEmpty: (() => void) | undefined;

  constructor(
    readonly limits: RelayLimits,
    readonly counters: Counters,
    readonly logger: Logger,
    private readonly games: readonly Game[],
    private readonly simulate: Simulation,
  ) {}

  count(): { matches: number; simulatedMatches: number } {
    const matches = [...this.running.values()];
    return { matches: matches.length, simulatedMatches: matches.filter((match) => match.simulated).length };
  }

  create(request: MatchRequest): MatchTicket {
    if (this.draining) throw new RelayUnavailableError('draining');
    if (this.running.size >= this.limits.matches) throw new RelayUnavailableError('full');
    const match = new HostedMatch(termsOf(request, this.games, this.simulate, Math.random()), this);
    const { id, tokens, simulated } = match;
    this.running.set(id, match);
    this.clock.add(match);
    this.logger.info({ match: id, game: request.game, players: tokens.length, simulated }, 'match created');
    return { id, tokens, simulated };
  }

  find(id: string): HostedMatch | MatchOutcome | undefined {
    return this.running.get(id) ?? this.outcomes.get(id);
  }

  /** For admitting somebody to it. Throws `NoRoomError` if it is over, or unknown. */
  open(id: string): HostedMatch {
    const match = this.running.get(id);
    if (match) return match;
    throw new NoRoomError(this.outcomes.has(id) ? 'the match is over' : `there is no match ${id}`);
  }

  seatOf(token: string): Seat | undefined {
    return this.seats.get(token);
  }

  end(id: string): void {
    this.running.get(id)?.end('ended');
  }

  endAll(reason: EndReason): void {
    for (const match of this.running.values()) match.end(reason);
  }

  /** Takes no more matches, and resolves when the last has ended. */
  drain(): Promise<void> {
    this.draining ??= new Promise((resolve) => {
      this.onEmpty = resolve;
      if (this.running.size === 0) resolve();
    });
    return this.draining;
  }

  onEnd(match: HostedMatch, outcome: MatchOutcome): void {
    const { reason, error } = outcome;
    this.running.delete(match.id);
    this.clock.remove(match);
    this.outcomes.set(match.id, outcome);
    const [oldest] = this.outcomes.keys();
    if (this.outcomes.size > OUTCOMES_KEPT) this.outcomes.delete(oldest);
    increment(this.counters.ended, reason);
    if (error === null) this.logger.info({ match: match.id, reason }, 'match ended');
    else this.logger.error({ match: match.id, reason, error }, 'match ended');
    if (this.running.size === 0) this.onEmpty?.();
  }
}
