import pLimit from 'p-limit';
import type { ClientEvent } from '../../../clients/internal.ts';
import { type Game, lastSealTime, matchRules, stepLength } from '../../../engine/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { bundleGame, loadGame } from '../../plan/games/index.ts';
import { everyoneIn, latecomersIn, type MatchPlan, type RunnerName } from '../../plan/match-plan.ts';
import type { MatchRecord, Runner } from '../runner.ts';
import { bundleClient, type ClientBundles } from './bundles.ts';
import { conduct, type Lineup, slowestRoundTrip } from './conductor.ts';
import type { Kinds } from './kinds.ts';
import { disturbancesOf } from './overload.ts';
import type { Place } from './place.ts';
import { pagesByBrowser } from './players/by-browser.ts';
import { type Pages, pagePlayer, type WatchedPage } from './players/page.ts';
import type { Guest } from './players/visitors/guest.ts';
import type { RelayMatch, Relays } from './servers/relay.ts';

export interface ZeroLagOptions {
  /** Whether to profile each player's Worker. */
  readonly profile?: boolean;
  /** How many matches may run at once, while none is disturbed. */
  readonly capacity?: number;
  /** By their numbers in the plans. */
  readonly guests?: readonly Guest[];
}

/** With what the overload guard judged by. */
export interface LiveRecord extends MatchRecord {
  readonly players: readonly (MatchRecord['players'][number] & {
    readonly lateness: WatchedPage['lateness'] | null;
    readonly simulatorThread: WatchedPage['simulatorThread'];
  })[];
}

export type ZeroLagRunner = Runner<MatchPlan, LiveRecord> & { readonly score: number };

/** In ms, before the place's patience. */
const LIMIT = { drain: 10_000, report: 5000 } as const;

/** The kinds of server and player that a place needs for these matches. */
export async function zeroLagPlace(plans: readonly MatchPlan[]) {
  const simulated = new Set(plans.filter((plan) => plan.relaySimulates).map((plan) => plan.game));
  const games = await Promise.all([...simulated].map((game) => bundleGame(game)));
  return {
    servers: (kinds: Kinds, host: string) => kinds.relay(host, games),
    players: (kinds: Kinds, count: number) => pagesByBrowser(kinds, plans, count),
  };
}

interface PreparedGame extends ClientBundles {
  readonly game: Game;
}

function lineupOf(
  { servers, players }: Place<Relays, Pages>,
  plan: MatchPlan,
  { game, scripts }: PreparedGame,
  { profile = false, guests = [] }: ZeroLagOptions,
  batches: ClientEvent[][][],
): Lineup<RelayMatch, WatchedPage | null> {
  const { settings } = plan;
  const transport = plan.transport === 'udp' ? 'webrtc' : plan.transport;
  const simulates = plan.relaySimulates ? game.name : null;
  return {
    openServer: () =>
      servers.open({ settings, rules: matchRules(game, settings), simulates, latecomers: latecomersIn(plan) }),
    entrants: (relay) =>
      everyoneIn(plan).map(({ client, link, browser, guest }, index) => ({
        index,
        transport,
        link,
        linkHost: guest === undefined ? undefined : guests[guest].facing,
        open(token, address, fallback) {
          const setUp = { plan: client, token, transport, address, fallback } as const;
          const pages = guest === undefined ? players : guests[guest];
          return pagePlayer(pages.open({ ...setUp, scripts, profile, browser }), setUp, relay, (events) =>
            batches[index].push(events),
          );
        },
      })),
    // The clients lift their own throttles, by the clock.
    liftAt: lastSealTime(settings),
    // A choked simulator may have the whole match still to run.
    finish: {
      limit: LIMIT.drain + slowestRoundTrip(everyoneIn(plan)) + settings.endStep * stepLength(settings),
      missed: 'did not finish',
    },
    reportLimit: LIMIT.report,
    reportsFailures: true,
  };
}

/** Plays games on ZeroLag in a place, which it closes in the end, and also if it cannot open. */
export function zeroLagRunner(
  name: RunnerName,
  place: Place<Relays, Pages>,
  plans: readonly MatchPlan[],
  { capacity = 1, ...options }: ZeroLagOptions = {},
): Promise<ZeroLagRunner> {
  const games = new Map<string, Promise<PreparedGame>>();
  const prepared = (path: string): Promise<PreparedGame> => {
    const game = games.get(path) ?? loadGame(path).then(async ({ game }) => ({ game, ...(await bundleClient(path)) }));
    games.set(path, game);
    return game;
  };
  const turns = pLimit(capacity);

  async function play(plan: MatchPlan, signal?: AbortSignal): Promise<LiveRecord> {
    const game = await prepared(plan.game);
    const { concurrency } = turns;
    const batches = everyoneIn(plan).map((): ClientEvent[][] => []);
    const { failure, warnings, server, players } = await conduct(
      place,
      lineupOf(place, plan, game, options, batches),
      signal,
    );
    const parts = batches.map((sent, index) => {
      const { report: page = null, link = null } = players[index] ?? {};
      return { events: [...sent, page?.events ?? []].flat(), page, link };
    });
    const disturbances = failure ? [] : disturbancesOf(plan, parts);
    // The host has shown that it cannot bear so many, and a retry should not meet the same crowd.
    if (disturbances.length > 0) turns.concurrency = Math.min(turns.concurrency, Math.ceil(concurrency / 2));
    return {
      failure: failure && game.explain(failure),
      disturbances,
      warnings,
      relay: server ?? [],
      players: parts.map(({ events, page, link }) => ({
        events,
        link,
        record: page?.record ?? null,
        lateness: page?.lateness ?? null,
        simulatorThread: page?.simulatorThread ?? null,
        ...(page?.profile && { profile: page.profile }),
        ...(page?.guest && { guest: page.guest }),
      })),
    };
  }

  return Cleanup.onFailure(async (cleanup) => {
    cleanup.keep('the runner', place);
    await Promise.all(plans.map(({ game }) => prepared(game)));
    const host = await place.players.describe();
    return { name, capacity, ...host, play: (plan, signal) => turns(play, plan, signal), close: cleanup.close };
  });
}
