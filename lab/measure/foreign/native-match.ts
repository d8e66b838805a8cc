import { median, sum } from 'd3-array';
import { formatFigure } from '../../../reports/index.ts';
import type { NativePlan } from '../../plan/match-plan.ts';
import type { NativeClientReport, NativeRecord } from '../../runners/live/native-record.ts';
import { isSteady } from '../../runners/live/overload.ts';
import { failedMatch, type MatchMeasurement } from '../measure-match.ts';
import { secondsOf } from '../player-events.ts';
import type { Tally } from '../tally.ts';
import { followCommands } from './commands.ts';
import { type Examined, measureProbedMatch } from './probed-match.ts';

type Played = Exclude<NativeRecord, { failure: string }>;

/** A line is timed when it arrives, which may be a little after what it tells of. */
const SOONER = { ms: 10, share: 0.25 };
const FLUSH = 'Flush standard output after each line';

/** Sockets of the player's that lead straight to the server or to another player. */
function shortCuts({ server, players }: Played, player: number): string[] {
  const { sockets, linkPort } = players[player].client;
  const others = [
    { name: 'the server', sockets: server.sockets },
    ...players.flatMap(({ client }, other) => (other === player ? [] : { ...client, name: `player ${other}` })),
  ];
  const found = sockets.flatMap(({ protocol, peerPort }) => {
    const reached = others.find((other) =>
      other.sockets.some((it) => it.protocol === protocol && it.port === peerPort),
    );
    if (!reached || peerPort === linkPort) return [];
    return `traffic bypassed the link: the client talks straight to ${reached.name}, over ${protocol}. Only what goes to HOST and PORT is shaped`;
  });
  return [...new Set(found)];
}

/** A socket that is not connected does not tell where it sends, but no command is faster than the links it crosses. */
function tooSoon({ players }: NativePlan, player: number, deliveries: readonly number[] | null): string[] {
  const usual = median(deliveries ?? []);
  if (usual === undefined || !players.every(({ link }) => isSteady(link))) return [];
  const uplinks = players.flatMap(({ link }, other) => (other === player ? [] : link.base.up.delay));
  const least = Math.min(...uplinks) + players[player].link.base.down.delay;
  if (least - usual <= Math.max(SOONER.ms, SOONER.share * least)) return [];
  const [shown, needed] = [usual, least].map((time) => formatFigure(time, 'ms'));
  return [
    `it showed the others' commands after ${shown}, but the links take ${needed}. Either traffic bypassed them, or \`issued\` is printed late or \`shown\` early`,
  ];
}

function heldLines({ issued, shown, buffered }: NativeClientReport): string[] {
  const areMost = 2 * buffered > issued.length + shown.length;
  return areMost ? [`its lines came in blocks, so the lab could not time them. ${FLUSH}`] : [];
}

function warningsOf({ issued, shown, rollbacks, hashes, measures, unknownLine }: NativeClientReport): string[] {
  const isMute = rollbacks === null && [issued, shown, hashes, measures].every(({ length }) => length === 0);
  return [
    isMute && `its probe said nothing but \`ready\`. If it prints more, that was held in a buffer. ${FLUSH}`,
    unknownLine !== null && `it printed "${unknownLine}", which is none of the probe's lines`,
  ].filter((warning) => warning !== false);
}

function processTally({ server, players }: Played, player: number, seconds: number): Tally {
  const { client } = players[player];
  return {
    scalars: {
      hostCpuMsPerSecond: [sum(client.windows, ({ busy }) => busy), seconds],
      memory: [client.memory, 1],
      'server.cpuMsPerSecond': [sum(server.windows, ({ busy }) => busy), seconds],
      'server.memory': [server.memory, 1],
    },
    histograms: {},
  };
}

function serverWarnings({ server }: Played): string[] {
  const hasOther = server.sockets.some(
    (it) => it.protocol === 'udp' && it.peerPort === null && it.port !== server.port,
  );
  return hasOther ? ['the server has a UDP port open beside PORT. Whatever a client sends there is not shaped'] : [];
}

/** Turns a match of a native game into metrics and a status. */
export function measureNativeMatch(plan: NativePlan, record: NativeRecord): MatchMeasurement {
  const { warnings = [] } = record;
  if ('failure' in record) return { ...failedMatch(plan, record.failure), warnings };
  const { measured } = plan.players[0].client;
  const { byPlayer } = followCommands(
    record.players.map(({ client }) => client),
    measured,
  );
  const examined = record.players.map(({ client, link }, player): Examined => {
    const { measured: bytes, played } = record.server.traffic[player];
    const silence =
      'nothing crossed its link during the match. The client must talk to HOST and PORT of its environment';
    const held = heldLines(client);
    return {
      client,
      bytes,
      link,
      own: processTally(record, player, secondsOf(measured)),
      voids: [
        ...shortCuts(record, player),
        ...(played.up + played.down === 0 ? [silence] : []),
        ...(held.length > 0 ? held : tooSoon(plan, player, byPlayer[player].others)),
      ],
      misses: [],
      disturbed: false,
      warnings: warningsOf(client),
    };
  });
  return measureProbedMatch(plan, examined, [...serverWarnings(record), ...warnings]);
}
