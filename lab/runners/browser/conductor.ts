import { type AuthorityEvent, lastSealTime, type MatchRules, stepLength } from '../../../engine/internal.ts';
import { worstRoundTrip } from '../../../netem/index.ts';
import { sleepUntil, within } from '../../host/waiting.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../runner.ts';
import { disturbancesOf } from './overload.ts';
import { Seat } from './seat.ts';
import type { HostedMatch, PlayerReport, PlayerRequest, Stage } from './stage.ts';

/** What a match needs beside its plan. */
export interface Production extends Pick<PlayerRequest, 'scripts' | 'profile'> {
  /** The game's. */
  readonly name: string;
  readonly rules: MatchRules;
}

/** What the overload guard judged by. */
interface HostObservations {
  readonly lateness: PlayerReport['lateness'] | null;
  readonly simulatorThread: PlayerReport['simulatorThread'];
}

export interface ConductedMatch extends MatchRecord {
  readonly players: readonly (MatchRecord['players'][number] & HostObservations)[];
}

/** In ms, before the stage's patience. */
const LIMIT = { setUp: 30_000, order: 10_000, start: 20_000, drain: 10_000, collect: 5000, close: 5000 } as const;
/** Synchronising takes a handful of round trips, and many more where packets are lost. */
const ROUND_TRIPS_TO_START = 20;

/** Plays one match. It ends by a deadline, reports a failure in the record, and closes all that it opened. */
export async function conduct(
  stage: Stage,
  plan: MatchPlan,
  production: Production,
  signal?: AbortSignal,
): Promise<ConductedMatch> {
  const conductor = new Conductor(stage, plan, production);
  const interrupt = (): void => conductor.fail(new Error('the run was interrupted'));
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  try {
    return await conductor.collect(await conductor.play());
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await conductor.close();
  }
}

class Conductor {
  private readonly relayEvents: AuthorityEvent[] = [];
  private readonly seats: Seat[] = [];
  private readonly opened: { close(): Promise<void> }[] = [];
  private readonly stopped = new AbortController();
  private readonly failed: Promise<never>;
  private readonly started: Promise<number>;
  private markStarted!: (origin: number) => void;
  private origin: number | undefined;
  private isClosed = false;

  constructor(
    private readonly stage: Stage,
    private readonly plan: MatchPlan,
    private readonly production: Production,
  ) {
    const { signal } = this.stopped;
    this.failed = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    this.failed.catch(() => {});
    this.started = new Promise((resolve) => {
      this.markStarted = resolve;
    });
  }

  /** The first failure ends whatever the conductor waits for. */
  fail(error: unknown): void {
    this.stopped.abort(error);
  }

  /** Returns why the match failed, or null. */
  async play(): Promise<string | null> {
    try {
      this.stopped.signal.throwIfAborted();
      const match = await this.connect();
      await this.run(await this.synchronise());
      await this.drain(match);
      return null;
    } catch (error) {
      this.fail(error);
      return messageOf(this.stopped.signal.reason);
    }
  }

  /** Takes what each part can still give. */
  async collect(failure: string | null): Promise<ConductedMatch> {
    const problems = failure === null ? [] : [failure];
    const take = <T>(what: string, work: Promise<T> | undefined): Promise<T | null> =>
      within(this.patient(LIMIT.collect), 'no answer', Promise.resolve(work ?? null)).catch((error) => {
        problems.push(`${what} could not be collected: ${messageOf(error)}`);
        return null;
      });
    const parts = await Promise.all(
      this.plan.players.map(async (_, index) => {
        const seat: Seat | undefined = this.seats[index];
        const report = await take(`player ${index}'s record`, seat?.player.finish());
        const link = await take(`player ${index}'s link`, seat?.link.achieved());
        return { events: [...(seat?.events ?? []), ...(report?.events ?? [])], report, link };
      }),
    );
    return {
      failure: problems[0] ?? null,
      disturbances: problems.length > 0 ? [] : disturbancesOf(this.plan, parts),
      relay: inMatchTime(this.relayEvents, this.origin),
      players: parts.map(({ events, report, link }) => ({
        events,
        link,
        record: report?.record ?? null,
        lateness: report?.lateness ?? null,
        simulatorThread: report?.simulatorThread ?? null,
        ...(report?.profile ? { profile: report.profile } : {}),
      })),
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.fail(new Error('the match is closed'));
    await Promise.allSettled(this.opened.map((part) => within(this.patient(LIMIT.close), 'no end', part.close())));
  }

  /** Over perfect links: under loss, WebRTC takes many seconds to connect. */
  private async connect(): Promise<HostedMatch> {
    const { settings, relaySimulates, players } = this.plan;
    const { name, rules } = this.production;
    const request = { settings, rules, simulates: relaySimulates ? name : null };
    const hosting = this.keep(this.stage.relay.host(request, (event) => this.handleRelay(event)));
    const match = await this.wait(LIMIT.setUp, 'the relay did not create the match', hosting);
    match.over.catch((error) => this.fail(new Error(`the relay failed: ${messageOf(error)}`)));
    await Promise.all(players.map((_, index) => this.seat(match, index)));
    return match;
  }

  private async seat(match: HostedMatch, index: number): Promise<void> {
    const { client, link: plan } = this.plan.players[index];
    const transport = this.plan.transport === 'websocket' ? 'websocket' : 'webrtc';
    const kind = transport === 'websocket' ? 'stream' : 'datagram';
    const linking = this.keep(this.stage.links.open({ player: index, plan, kind, to: match.addresses[transport] }));
    const link = await this.wait(LIMIT.setUp, `player ${index}'s link did not open`, linking);
    const { scripts, profile } = this.production;
    const request = {
      plan: client,
      token: match.tokens[index],
      transport,
      address: link.address,
      scripts,
      profile,
    } as const;
    const blame = (error: unknown): never => {
      throw new Error(`player ${index} crashed: ${messageOf(error)}`);
    };
    const loading = this.keep(this.stage.players.open(request).catch(blame));
    const seat = new Seat(index, link, await this.wait(LIMIT.setUp, `player ${index} did not load`, loading), match);
    this.seats[index] = seat;
    seat
      .follow()
      .catch(blame)
      .catch((error) => this.fail(error));
    await this.wait(LIMIT.setUp, `player ${index} did not connect`, seat.connected);
  }

  /** Clocks synchronise over the impaired links, as they would for real. Returns the origin. */
  private async synchronise(): Promise<number> {
    await this.atEachSeat('the links were not impaired', ({ link }) => link.impair());
    await this.atEachSeat('the players did not join', ({ player }) => player.tell({ kind: 'join' }));
    const origin = await this.wait(
      LIMIT.start + ROUND_TRIPS_TO_START * this.worstRoundTrip,
      'the match did not start (can packets cross each link?)',
      this.started,
    );
    await this.atEachSeat('the start was not passed on', ({ link, player }) =>
      Promise.all([link.start(origin), player.tell({ kind: 'start', origin })]),
    );
    return origin;
  }

  /** Until the last step is sealed. */
  private run(origin: number): Promise<void> {
    const { settings } = this.plan;
    return sleepUntil(origin + lastSealTime(settings), this.stopped.signal);
  }

  private async drain(match: HostedMatch): Promise<void> {
    // The clients lift their own throttles, by the clock.
    await this.atEachSeat('the links were not lifted', ({ link }) => link.lift());
    // A choked simulator may have the whole match still to run.
    const { settings } = this.plan;
    const limit = LIMIT.drain + this.worstRoundTrip + settings.endStep * stepLength(settings);
    await Promise.all(
      this.seats.map(({ index, finished }) => this.wait(limit, `player ${index} did not finish`, finished)),
    );
    await this.wait(LIMIT.order, 'the relay did not end the match', match.over);
  }

  private handleRelay(event: AuthorityEvent): void {
    this.relayEvents.push(event);
    if (event.kind !== 'started') return;
    this.origin = event.origin;
    this.markStarted(event.origin);
  }

  private get worstRoundTrip(): number {
    return Math.max(...this.plan.players.map(({ link }) => worstRoundTrip(link.base)));
  }

  private patient(limit: number): number {
    return limit * (this.stage.patience ?? 1);
  }

  private wait<T>(limit: number, what: string, work: Promise<T>): Promise<T> {
    return within(this.patient(limit), what, Promise.race([work, this.failed]));
  }

  private async atEachSeat(what: string, act: (seat: Seat) => Promise<unknown>): Promise<void> {
    await this.wait(LIMIT.order, what, Promise.all(this.seats.map(act)));
  }

  /** A part that opens after its deadline is closed too. */
  private async keep<Part extends { close(): Promise<void> }>(opening: Promise<Part>): Promise<Part> {
    const part = await opening;
    if (this.isClosed) await part.close();
    else this.opened.push(part);
    return part;
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A match that never started has no time of its own, and counts from its first event. */
function inMatchTime(events: AuthorityEvent[], origin = events[0]?.at ?? 0): AuthorityEvent[] {
  return events.map((event) => ({ ...event, at: event.at - origin, ...(event.kind === 'started' && { origin: 0 }) }));
}
