import type { Span } from '../../clients/internal.ts';
import { LEAVE, stepLength } from '../../engine/internal.ts';
import type { LinkAchieved } from '../../netem/index.ts';
import { histogramOf, type Standstill, type Timeline } from '../../reports/index.ts';
import { everyoneIn, type MatchPlan, type RunnerName } from '../plan/match-plan.ts';
import type { MatchRecord } from '../runners/runner.ts';
import type { GuestMeasurement } from './guests.ts';
import { type Ledger, ledgerOf, ledgerScalars, type Placement } from './ledger.ts';
import { type PlayerEvents, secondsOf, sortByKind, windowsIn } from './player-events.ts';
import { joinTally, presenceOf, stayOf } from './presence.ts';
import { STALENESS_GRID, stalenessSamples } from './staleness.ts';
import { standstillsOf } from './standstills.ts';
import { NOTHING_MEASURED, type Tally } from './tally.ts';
import { linkTimeline, timelineOf } from './timeline.ts';
import { viewTally } from './view-metrics.ts';
import { sessionTally, simulatorTally } from './work-metrics.ts';
import { badMoments, type MatchMoment } from './worst-moment.ts';

/** A match's record, sorted for measuring. Its plans have the spectators among their `players`, as the record has. */
export interface SortedMatch {
  readonly asked: MatchPlan;
  /** The same, but ending where the game was over. */
  readonly plan: MatchPlan;
  readonly record: MatchRecord;
  readonly runner: RunnerName;
  readonly events: readonly PlayerEvents[];
  readonly ledgers: readonly Ledger[];
}

export interface PlayerMeasurement {
  readonly tally: Tally;
  readonly timeline: Timeline;
  readonly standstills?: Standstill[] | undefined;
  /** Without its seconds, which are in the timeline. */
  readonly link: LinkAchieved | null;
  readonly moments: readonly MatchMoment[];
  readonly guest?: GuestMeasurement | undefined;
}

function endingAt(plan: MatchPlan, endStep: number): MatchPlan {
  if (endStep >= plan.settings.endStep) return plan;
  const end = endStep * stepLength(plan.settings);
  const players = plan.players.map((player) => {
    const { from, to } = player.client.measured;
    return { ...player, client: { ...player.client, measured: { from, to: Math.max(from, Math.min(to, end)) } } };
  });
  return { ...plan, settings: { ...plan.settings, endStep }, players };
}

/** Where the relay's log placed a player's commands, if that player never heard of some. */
function unheard(record: MatchRecord, events: PlayerEvents, player: number): Placement[] {
  if (events.unresolved.length === 0) return [];
  const entries = record.relay.flatMap((event) => (event.kind === 'logged' ? [event.entry] : []));
  return entries.filter((entry) => entry.player === player && entry.type > LEAVE && entry.verdict !== 'cancelled');
}

/** `finalStep` is where the game was over. What the clients did after that is no part of the match. */
export function sortedMatch(
  given: MatchPlan,
  record: MatchRecord,
  runner: RunnerName,
  finalStep: number = given.settings.endStep,
): SortedMatch {
  const asked = { ...given, players: everyoneIn(given), spectators: [] };
  const plan = endingAt(asked, finalStep);
  const events = plan.players.map((_, player) => sortByKind(record.players[player]?.events ?? []));
  const ledgers = plan.players.map(({ client }, player) =>
    ledgerOf(events[player], client.measured, finalStep, unheard(record, events[player], player)),
  );
  return { asked, plan, record, runner, events, ledgers };
}

/** The part of the measured time that the client lived to report. */
function reportedSpan(events: PlayerEvents, measured: Span): Span | null {
  const last = windowsIn(measured, events.sessionWindow).at(-1);
  return last ? { from: measured.from, to: Math.min(measured.to, last.to) } : null;
}

export function linkScalars(link: LinkAchieved | null): Tally['scalars'] {
  if (!link) return {};
  const sent = link.up.sent + link.down.sent;
  return {
    'link.loss': [link.up.lost + link.down.lost, sent],
    'link.overflow': [link.up.overflow + link.down.overflow, sent],
  };
}

export function withoutSeconds(link: LinkAchieved): LinkAchieved {
  return { ...link, up: { ...link.up, seconds: [] }, down: { ...link.down, seconds: [] } };
}

export function measurePlayer(match: SortedMatch, player: number, hashChecks: number): PlayerMeasurement {
  const { plan, record, runner, ledgers } = match;
  const { client } = plan.players[player];
  const { measured, device } = client;
  const events = match.events[player];
  const presence = presenceOf(client, events);
  const { connected, seeing } = presence;
  const ledger = ledgers[player];
  const link = record.players[player]?.link ?? null;
  const reported = reportedSpan(events, measured);
  const staleness = reported && device.frameRate > 0 ? stalenessSamples(events, reported) : null;
  const [first, last] = [seeing.from, seeing.to].map((time) => Math.ceil((time - measured.from) / STALENESS_GRID));
  staleness?.fill(0, 0, first).fill(0, last);
  const delays = Array.from(ledger.issued.values(), ({ delay }) => delay ?? plan.settings.inputDelay);
  const parts = [
    plan.players.some((other) => other.client.joinAt !== undefined) ? joinTally(client, events) : NOTHING_MEASURED,
    simulatorTally(events, connected, plan.settings.stepRate, runner !== 'sim'),
    sessionTally(events, connected),
    staleness
      ? viewTally({ player, events, measured: seeing, staleness: staleness.subarray(first, last) }, ledgers)
      : NOTHING_MEASURED,
    reported
      ? { scalars: ledgerScalars(ledger, measured), histograms: { inputDelay: histogramOf(delays) } }
      : NOTHING_MEASURED,
  ];
  const playedShare = reported
    ? [secondsOf(measured), secondsOf(match.asked.players[player].client.measured)]
    : undefined;
  const history = { measured, events, ledger, staleness, link };
  return {
    tally: {
      scalars: Object.assign(
        { hashChecks: [hashChecks], playedShare },
        linkScalars(link),
        ...parts.map((part) => part.scalars),
      ),
      histograms: Object.assign({}, ...parts.map((part) => part.histograms)),
    },
    timeline: { ...timelineOf(history), ...stayOf(client, presence) },
    standstills: standstillsOf(events, plan.settings),
    link: link && withoutSeconds(link),
    moments: badMoments(history, player, stepLength(plan.settings)),
    guest: record.players[player]?.guest,
  };
}

/** Of a player who left no record. */
export function unmeasuredPlayer(measured: Span): PlayerMeasurement {
  const unread = { waves: [], rollbacks: [], depth: [], cancelled: [], deferred: [], staleness: [], cpu: [] };
  return { tally: NOTHING_MEASURED, timeline: { ...linkTimeline(null, measured), ...unread }, link: null, moments: [] };
}
