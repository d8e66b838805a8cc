import type { NativePlan, RunnerName } from '../../plan/match-plan.ts';
import type { Runner } from '../runner.ts';
import { conduct, type Lineup, slowestRoundTrip } from './conductor.ts';
import { liftTimeOf, TIME_TO_SHOW } from './foreign-record.ts';
import type { Kinds } from './kinds.ts';
import type { NativeClientReport, NativeRecord, NativeServerReport } from './native-record.ts';
import type { Server } from './parts.ts';
import type { Place } from './place.ts';
import type { NativePlayers } from './players/native/process.ts';
import type { NativeServers } from './servers/native/process.ts';

type NativePlace = Place<NativeServers, NativePlayers>;

/** In ms, before the place's patience and the link's round trips. `ready` is less than the conductor's time to join. */
const TIME_TO = { ready: 30_000, beHeard: 3000 };
const ROUND_TRIPS_TO_CONNECT = 10;

/** The kinds of server and player that a place needs for a native game. The plans all have the same image. */
export function nativePlace([{ game }]: readonly NativePlan[]) {
  return {
    folder: game.folder,
    image: game.image,
    servers: (kinds: Kinds) => kinds.nativeServers(),
    players: (kinds: Kinds) => kinds.nativePlayers(),
  };
}

function lineupOf(place: NativePlace, plan: NativePlan): Lineup<Server<NativeServerReport>, NativeClientReport> {
  const { game, settings } = plan;
  const { patience } = place;
  const { measured } = plan.players[0].client;
  const roundTrip = slowestRoundTrip(plan.players);
  const allowing = (time: number): number => patience * (time + ROUND_TRIPS_TO_CONNECT * roundTrip);
  const heardBy = measured.from + allowing(TIME_TO.beHeard);
  const timeTo = { ready: allowing(TIME_TO.ready), show: patience * TIME_TO_SHOW };
  return {
    openServer: () => place.servers.open({ game, settings, measured, heardBy, host: place.serverHost, patience }),
    entrants: () =>
      plan.players.map(({ client, link }, index) => ({
        index,
        // To a link, any stream is as a WebSocket.
        transport: game.protocol === 'udp' ? 'udp' : 'websocket',
        link,
        open: (_, address) => place.players.open({ game, match: settings, plan: client, link: address, timeTo }),
      })),
    liftAt: liftTimeOf(measured, roundTrip),
    finish: { limit: 5000, missed: 'could not be measured' },
    reportLimit: 30_000,
    reportsFailures: false,
  };
}

/** Plays one match at a time, since it cannot know how many cores a game takes. */
export function nativeRunner(name: RunnerName, place: NativePlace): Runner<NativePlan, NativeRecord> {
  async function play(plan: NativePlan, signal?: AbortSignal): Promise<NativeRecord> {
    const { failure, warnings, server, players } = await conduct(place, lineupOf(place, plan), signal);
    if (failure !== null || !server) return { failure: failure ?? 'the server left no record', warnings };
    return {
      warnings,
      server,
      players: players.flatMap((own) => (own?.report && own.link ? { client: own.report, link: own.link } : [])),
    };
  }
  return { name, capacity: 1, play, close: place.close };
}
