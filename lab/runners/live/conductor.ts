import { type Address, type LinkAchieved, type LinkPlan, worstRoundTrip } from '../../../netem/index.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { FirstFailure, sleepUntil, within } from '../../host/waiting.ts';
import type { TransportName } from '../../plan/match-plan.ts';
import type { Link, Player, Server } from './parts.ts';
import type { Place } from './place.ts';

/** In ms, before the place's patience. */
const LIMIT = { open: 70_000, order: 10_000, join: 40_000, close: 10_000 } as const;
/** Synchronising takes a handful of round trips, and many more where packets are lost. */
const ROUND_TRIPS_TO_JOIN = 20;

/** A player who is to take part. */
export interface Entrant<Report = unknown> {
  readonly index: number;
  readonly transport: TransportName | 'auto';
  readonly link: LinkPlan;
  /** For a player on another machine: the address at which it reaches this one. */
  readonly linkHost?: string | undefined;
  /** `address` is the player's end of the link. With `auto` it is WebRTC's, and `fallback` is WebSocket's. */
  open(ticket: string, address: Address, fallback?: Address): Promise<Player<Report>>;
}

/** A player who takes part, behind its link. */
export interface Participant<Report = unknown> {
  readonly entrant: Entrant<Report>;
  readonly link: Link;
  readonly player: Player<Report>;
  close(): Promise<void>;
}

export function slowestRoundTrip(players: readonly { readonly link: LinkPlan }[]): number {
  return Math.max(...players.map(({ link }) => worstRoundTrip(link.base)));
}

/** Leads the parts of one match through their steps, each by a deadline. Players may come and go while it lasts. */
export class Conductor {
  /** The first failure ends whatever the conductor waits for. */
  readonly failure = new FirstFailure();
  private readonly serverCleanup: Cleanup;
  private readonly playerCleanups: Cleanup[] = [];

  /** `warn` hears of what could not be closed. */
  constructor(
    private readonly place: Pick<Place, 'links' | 'patience'>,
    private readonly warn?: (text: string) => void,
  ) {
    this.serverCleanup = this.newCleanup();
  }

  async host<Hosted extends Server>(opening: Promise<Hosted>): Promise<Hosted> {
    const server = await this.wait(
      LIMIT.open,
      'the server did not start',
      this.serverCleanup.keep('the server', opening),
    );
    server.failure().catch(this.failure.report);
    return server;
  }

  async admit<Report>(server: Server, entrant: Entrant<Report>): Promise<Participant<Report>> {
    const { index, transport } = entrant;
    const cleanup = this.newCleanup();
    this.playerCleanups.push(cleanup);
    const open = <Part extends Link | Player>(what: string, opening: Promise<Part>): Promise<Part> =>
      this.wait(LIMIT.open, `${what} did not open`, cleanup.keep(what, opening));
    const admitBy = (name: TransportName) =>
      this.wait(LIMIT.open, 'the server did not start', server.admit(index, name));
    const { to, ticket } = await admitBy(transport === 'auto' ? 'webrtc' : transport);
    const fallback = transport === 'auto' ? (await admitBy('websocket')).to : undefined;
    const kind = transport === 'websocket' ? 'stream' : 'datagram';
    const link = await open(
      `player ${index}'s link`,
      this.place.links.open({ player: index, plan: entrant.link, kind, to, fallback, host: entrant.linkHost }),
    );
    const player = await open(`player ${index}`, entrant.open(ticket, link.address, link.fallback));
    return { entrant, link, player, close: cleanup.close };
  }

  /** Takes them from their open links into the running match, and gives its origin. */
  async start(server: Server, participants: readonly Participant[]): Promise<number> {
    const joining = LIMIT.join + ROUND_TRIPS_TO_JOIN * slowestRoundTrip(participants.map(({ entrant }) => entrant));
    await this.atEach(participants, LIMIT.open, 'did not connect', ({ player }) => player.connect());
    await this.atEach(participants, LIMIT.order, 'did not get its link impaired', ({ link }) => link.impair());
    await this.atEach(participants, joining, 'did not `join`', ({ player }) => player.join());
    const origin = await this.wait(joining, 'the match did not start (can packets cross each link?)', server.start());
    await this.atEach(participants, LIMIT.order, 'was not told of the start', ({ link, player }) =>
      Promise.all([link.start(origin), player.start(origin)]),
    );
    return origin;
  }

  /** Lifts the links, and waits for each part to play to the end. */
  async drain(server: Server, participants: readonly Participant[], { limit, missed }: Deadline): Promise<void> {
    await this.atEach(participants, LIMIT.order, 'did not get its link lifted', ({ link }) => link.lift());
    await this.atEach(participants, limit, missed, ({ player }) => player.finished());
    await this.wait(LIMIT.order, 'the server did not end the match', server.finished());
  }

  /** Closes all that it has opened. */
  async close(): Promise<void> {
    this.failure.report(new Error('the match is closed'));
    await Promise.all(this.playerCleanups.map((cleanup) => cleanup.close()));
    await this.serverCleanup.close();
  }

  private newCleanup(): Cleanup {
    return new Cleanup(this.place.patience * LIMIT.close, this.warn);
  }

  private wait<T>(limit: number, what: string, work: Promise<T>): Promise<T> {
    return within(this.place.patience * limit, what, this.failure.unless(work));
  }

  private async atEach(
    participants: readonly Participant[],
    limit: number,
    missed: string,
    act: (participant: Participant) => Promise<unknown>,
  ): Promise<void> {
    await Promise.all(participants.map((one) => this.wait(limit, `player ${one.entrant.index} ${missed}`, act(one))));
  }
}

interface Deadline {
  /** In ms, before the place's patience. */
  readonly limit: number;
  /** What is said of a player who misses it. */
  readonly missed: string;
}

/** The choice of server and players for a match that is played from start to end, and the times that go with it. */
export interface Lineup<Hosted extends Server, PlayerReport> {
  openServer(): Promise<Hosted>;
  entrants(server: Hosted): Entrant<PlayerReport>[];
  /** The match time at which the links are lifted. */
  readonly liftAt: number;
  readonly finish: Deadline;
  /** How long each part has for its report, in ms before the place's patience. */
  readonly reportLimit: number;
  /** Whether the reports of a match that failed are worth waiting for. */
  readonly reportsFailures: boolean;
}

/** What a part could not deliver is null, and a player who never opened is missing. */
export interface Reports<ServerReport, PlayerReport> {
  /** Why the match did not run to its end; null if it did. */
  readonly failure: string | null;
  /** What could not be closed. */
  readonly warnings: readonly string[];
  readonly server: ServerReport | null;
  readonly players: readonly (
    | { readonly report: PlayerReport | null; readonly link: LinkAchieved | null }
    | undefined
  )[];
}

/** Plays one match. It ends by a deadline, reports a failure and does not throw it, and closes all that it opened. */
export async function conduct<ServerReport, Hosted extends Server, PlayerReport>(
  place: Pick<Place, 'links' | 'patience' | 'clockLead'>,
  lineup: Lineup<Hosted & Server<ServerReport>, PlayerReport>,
  signal?: AbortSignal,
): Promise<Reports<ServerReport, PlayerReport>> {
  const warnings: string[] = [];
  const conductor = new Conductor(place, (text) => warnings.push(text));
  const over = new AbortController();
  const participants: Participant<PlayerReport>[] = [];
  const problems: string[] = [];
  let server: Server<ServerReport> | undefined;

  async function play(): Promise<void> {
    const hosted = await conductor.host(lineup.openServer());
    server = hosted;
    await Promise.all(
      lineup.entrants(hosted).map(async (entrant) => {
        participants[entrant.index] = await conductor.admit(hosted, entrant);
        participants[entrant.index].player.failure().catch(conductor.failure.report);
      }),
    );
    const origin = await conductor.start(hosted, participants);
    await conductor.failure.unless(sleepUntil(origin - place.clockLead + lineup.liftAt, over.signal));
    await conductor.drain(hosted, participants, lineup.finish);
  }

  const take = <T>(what: string, work: Promise<T> | null): Promise<T | null> =>
    within(place.patience * lineup.reportLimit, 'no answer', work).catch((error: Error) => {
      problems.push(`${what} could not be collected: ${error.message}`);
      return null;
    });

  const interrupt = (): void => conductor.failure.report(new Error('the run was interrupted'));
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  try {
    await play().catch((error: Error) => {
      conductor.failure.report(error);
      problems.push(error.message);
    });
    if (problems.length > 0 && !lineup.reportsFailures)
      return { failure: problems[0], warnings, server: null, players: [] };
    const players = await Promise.all(
      participants.map(async ({ player, link }, index) => ({
        report: await take(`player ${index}'s record`, player.report()),
        link: await take(`player ${index}'s link`, link.achieved()),
      })),
    );
    // The server comes last, so that its record holds all that the players have seen.
    const served = await take<ServerReport>("the server's record", server?.report() ?? null);
    return { failure: problems[0] ?? null, warnings, server: served, players };
  } finally {
    signal?.removeEventListener('abort', interrupt);
    over.abort();
    await conductor.close();
  }
}
