import type { Address } from '../../../netem/index.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { fillIn } from '../../plan/destination.ts';
import type { ForeignPlan, RunnerName } from '../../plan/match-plan.ts';
import type { Runner } from '../runner.ts';
import { conduct, type Lineup, slowestRoundTrip } from './conductor.ts';
import { type ForeignRecord, type GatewayReport, liftTimeOf, type ScriptedPageReport } from './foreign-record.ts';
import type { Kinds } from './kinds.ts';
import type { Server } from './parts.ts';
import type { Place } from './place.ts';
import type { ScriptedPlayers } from './players/scripted/process.ts';
import type { OwnServers } from './servers/own/process.ts';
import { workerPrelude } from './worker-prelude.ts';

type ForeignPlace = Place<OwnServers, ScriptedPlayers>;

/** The kinds of server and player that a place needs for a game on another netcode. */
export function foreignPlace([{ game }]: readonly ForeignPlan[]) {
  return {
    folder: game.folder,
    servers: (kinds: Kinds) => kinds.ownServers(),
    players: (kinds: Kinds) => kinds.scriptedPlayers(),
  };
}

async function lineupOf(
  place: ForeignPlace,
  plan: ForeignPlan,
): Promise<Lineup<Server<GatewayReport[]>, ScriptedPageReport>> {
  const workerPreludes = await Promise.all(plan.players.map(({ client }) => workerPrelude(client.device.slowdown)));
  const { scripts, ...game } = plan.game;
  const { measured } = plan.players[0].client;
  const match = plan.settings;
  return {
    openServer: () =>
      place.servers.open({
        ...game,
        match,
        measured,
        workerPreludes,
        host: place.serverHost,
        patience: place.patience,
      }),
    entrants: () =>
      plan.players.map(({ client, link }, index) => ({
        index,
        transport: 'auto',
        link,
        open: (url, udpLink, tcpLink) =>
          place.players.open({
            plan: client,
            match,
            url: fillIn(url, 'PLAYER', index),
            link: tcpLink as Address,
            udpLink,
            script: scripts[index],
            workerPrelude: workerPreludes[index],
          }),
      })),
    liftAt: liftTimeOf(measured, slowestRoundTrip(plan.players)),
    finish: {
      limit: 5000,
      missed: 'did not finish (a script or its page hangs: `play` must return once its `signal` aborts)',
    },
    reportLimit: 30_000,
    reportsFailures: false,
  };
}

/** Plays one match at a time, since the server's port may be fixed. It closes the place, also if it cannot open. */
export function foreignRunner(name: RunnerName, place: ForeignPlace): Promise<Runner<ForeignPlan, ForeignRecord>> {
  async function play(plan: ForeignPlan, signal?: AbortSignal): Promise<ForeignRecord> {
    const { failure, warnings, server, players } = await conduct(place, await lineupOf(place, plan), signal);
    if (failure !== null) return { failure, warnings };
    return {
      warnings,
      players: players.flatMap((own, player) =>
        server && own?.report && own.link ? { page: own.report, gateway: server[player], link: own.link } : [],
      ),
    };
  }

  return Cleanup.onFailure(async (cleanup) => {
    cleanup.keep('the runner', place);
    return { name, capacity: 1, ...(await place.players.describe()), play, close: cleanup.close };
  });
}
