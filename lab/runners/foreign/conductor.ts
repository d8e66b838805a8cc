import { worstRoundTrip } from '../../../netem/index.ts';
import { epochNow, FirstFailure, sleepUntil, within } from '../../host/waiting.ts';
import { fillIn } from '../../plan/destination.ts';
import type { ForeignPlan } from '../../plan/match-plan.ts';
import type { OpenLink } from '../browser/stage.ts';
import { SERVER_START_LIMIT } from './parts.ts';
import type { ForeignRecord, ForeignStage, RunningServer, SeatedPlayers } from './stage.ts';

/** In ms, before the stage's patience. */
const LIMIT = { load: 60_000, join: 40_000, order: 10_000, stop: 5000, collect: 30_000 } as const;
/** In ms, as above: from the order to start until the start, and for the game to show what has reached it. */
const PAUSE = { start: 100, show: 250 } as const;
const ROUND_TRIPS_TO_JOIN = 20;

interface Cast {
  readonly server: RunningServer;
  readonly links: readonly OpenLink[];
  readonly players: SeatedPlayers;
}

/** Plays one match. It ends by a deadline, reports a failure in the record, and closes all that it opened. */
export async function conductForeign(
  stage: ForeignStage,
  plan: ForeignPlan,
  signal?: AbortSignal,
): Promise<ForeignRecord> {
  const conductor = new Conductor(stage, plan);
  const interrupt = (): void => conductor.failure.report(new Error('the run was interrupted'));
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  try {
    const cast = await conductor.open();
    await conductor.play(cast);
    return await conductor.collect(cast);
  } catch (error) {
    return { failure: (error as Error).message };
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await conductor.close();
  }
}

class Conductor {
  readonly failure = new FirstFailure();
  private readonly closing = new AbortController();
  private readonly opened: Promise<{ close(): Promise<void> }>[] = [];

  constructor(
    private readonly stage: ForeignStage,
    private readonly plan: ForeignPlan,
  ) {}

  /** Pages load over perfect links. */
  async open(): Promise<Cast> {
    const { stage, plan } = this;
    const { scripts, ...game } = plan.game;
    const { players: count, seed, options } = plan.settings;
    const match = { players: count, seed, options };
    const serving = stage.serve({ ...game, match, measured: plan.players[0].client.measured });
    const server = await this.keep('the server did not start', serving);
    const { url, gateways } = await this.wait(
      SERVER_START_LIMIT + LIMIT.order,
      'the server did not start',
      server.ready(),
    );
    server.failure().catch(this.failure.report);

    const links = await Promise.all(
      plan.players.map(({ link }, player) =>
        this.keep(
          `player ${player}'s link did not open`,
          stage.links.open({ player, plan: link, kind: 'stream', to: gateways[player] }),
        ),
      ),
    );
    const seating = stage.seat(
      plan.players.map(({ client }, player) => ({
        plan: client,
        match,
        url: fillIn(url, 'PLAYER', player),
        link: links[player].address,
        script: scripts[player],
      })),
    );
    const players = await this.keep('the browser did not start', seating);
    await this.wait(LIMIT.load, 'the pages did not load', players.ready());
    players.failure().catch(this.failure.report);
    return { server, links, players };
  }

  /** Players join over the impaired links, as they would for real. */
  async play({ server, links, players }: Cast): Promise<void> {
    const { patience } = this.stage;
    const roundTrip = Math.max(...this.plan.players.map(({ link }) => worstRoundTrip(link.base)));
    await this.wait(LIMIT.order, 'the links were not impaired', Promise.all(links.map((link) => link.impair())));
    await this.wait(LIMIT.join + ROUND_TRIPS_TO_JOIN * roundTrip, "a script's `join` did not return", players.join());

    const origin = epochNow() + patience * PAUSE.start;
    const starting = Promise.all([server, players, ...links].map((part) => part.start(origin)));
    await this.wait(LIMIT.order, 'the start was not passed on', starting);
    // The last commands cross the links as they are. To lift them sooner would flatter the latencies.
    await this.until(origin + this.plan.players[0].client.measured.to + roundTrip + PAUSE.show);
    await this.wait(LIMIT.order, 'the links were not lifted', Promise.all(links.map((link) => link.lift())));
    const hang = 'a script or its page hangs: `play` must return once its `signal` aborts, and did not';
    await this.wait(LIMIT.stop, hang, players.stop());
    await this.until(epochNow() + patience * PAUSE.show);
  }

  async collect({ server, links, players }: Cast): Promise<ForeignRecord> {
    const gateways = await this.wait(LIMIT.order, "the server's traffic was not read", server.finish());
    const pages = await this.wait(LIMIT.collect, 'a page hangs: it did not hand over its figures', players.finish());
    const reading = Promise.all(links.map((link) => link.achieved()));
    const achieved = await this.wait(LIMIT.collect, 'the links were not read', reading);
    return { players: pages.map((page, player) => ({ page, gateway: gateways[player], link: achieved[player] })) };
  }

  async close(): Promise<void> {
    this.closing.abort();
    const closings = this.opened.map(async (part) => (await part).close());
    await Promise.allSettled(closings.map((closing) => within(this.stage.patience * LIMIT.order, 'no end', closing)));
  }

  /** A part that opens after its deadline is closed too. */
  private keep<Part extends { close(): Promise<void> }>(what: string, opening: Promise<Part>): Promise<Part> {
    this.opened.push(opening);
    return this.wait(LIMIT.load, what, opening);
  }

  private wait<T>(limit: number, what: string, work: Promise<T>): Promise<T> {
    return within(this.stage.patience * limit, what, this.failure.unless(work));
  }

  private until(time: number): Promise<void> {
    return this.failure.unless(sleepUntil(time, this.closing.signal));
  }
}
