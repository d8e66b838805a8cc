import { least } from 'd3-array';
import type { Span } from '../../clients/internal.ts';
import { stepLength } from '../../engine/internal.ts';
import { SIDES } from '../../netem/index.ts';
import { formatFigure } from '../../reports/index.ts';
import { nameOf } from '../plan/match-plan.ts';
import { deviceMiss, slowHost, trialMiss } from './device-checks.ts';
import { guestCaveats } from './guests.ts';
import { balances } from './ledger.ts';
import { bypass, delayMiss, lossMiss } from './link-checks.ts';
import type { SortedMatch } from './measure-player.ts';
import { windowsIn } from './player-events.ts';
import { simulatorTime } from './work-metrics.ts';

/** Sentences on a match, by what they make of it. */
export interface Findings {
  readonly failed: string[];
  readonly invalid: string[];
  readonly warnings: string[];
}

type PlayerCheck = (match: SortedMatch, player: number) => (string | null)[];

function droppedAt({ record }: SortedMatch, player: number): number | undefined {
  return record.relay.find((event) => event.kind === 'left' && event.player === player && event.reason === 'silent')
    ?.at;
}

const missingData: PlayerCheck = ({ plan, record, events, ledgers }, player) => {
  if (!record.players[player]?.record) return ['the client handed over no record'];
  if (windowsIn(plan.players[player].client.measured, events[player].sessionWindow).length === 0) {
    return ['the client reported nothing of the measured time'];
  }
  const { issued, lines } = ledgers[player];
  return balances(ledgers[player])
    ? []
    : [`the ledger does not balance: ${issued.size} commands do not have one each of ${lines.length} outcomes`];
};

function isSpectator({ plan }: SortedMatch, player: number): boolean {
  return player >= plan.settings.players;
}

/** It came late, and had no view of the present yet when its time was up. */
function neverGotIn({ plan, events }: SortedMatch, player: number): boolean {
  const { joinAt, measured, leaveAt = measured.to } = plan.players[player].client;
  return joinAt !== undefined && !events[player].joined.some(({ at }) => at < leaveAt);
}

/** A link that was dead for long enough explains it, or a match that had run its course. Nothing else does. */
const turnedAway: PlayerCheck = (match, player) => {
  const error = match.record.players[player]?.record?.error;
  const endedAt = match.record.relay.find((event) => event.kind === 'ended')?.at ?? 0;
  const cameTooLate = neverGotIn(match, player) && endedAt >= match.plan.players[player].client.measured.to;
  if (cameTooLate && error?.includes('match is over')) return [];
  return error && droppedAt(match, player) === undefined ? [`out of the match: ${error}`] : [];
};

const linkMisses: PlayerCheck = (match, player) => {
  const { plan, record } = match;
  const { link, record: client } = record.players[player];
  if (!link) return ['the link reported nothing, so what it did is unknown'];
  const relay = record.relay.findLast((event) => event.kind === 'ended')?.traffic[player];
  const receivers = { up: relay, down: client?.traffic };
  return SIDES.flatMap((side) => {
    const receiver = receivers[side];
    // The relay does not tell a spectator's traffic.
    const unknown =
      side === 'up' && isSpectator(match, player) ? null : `traffic at the end of the ${side}link is unknown`;
    return [
      receiver ? bypass(link, side, receiver, plan.transport === 'auto' ? 'websocket' : plan.transport) : unknown,
      delayMiss(link[side], side),
      lossMiss(link[side], side),
    ];
  });
};

function ofDevice(check: typeof deviceMiss): PlayerCheck {
  return ({ plan, events }, player) => {
    const { device, measured } = plan.players[player].client;
    const windows = windowsIn(measured, events[player].simulatorWindow);
    return windows.length > 0 ? [check(device, simulatorTime(windows))] : [];
  };
}

const throttleMiss: PlayerCheck = ({ record }, player) => {
  const trial = record.players[player].record?.throttleTrial;
  return trial ? [trialMiss(trial)] : [];
};

const deadInDrain: PlayerCheck = (match, player) => {
  const unresolved = match.events[player].unresolved.length;
  if (unresolved === 0 || droppedAt(match, player) !== undefined) return [];
  return [`${unresolved} commands had no verdict after the drain, when the link should have been clear`];
};

const roughEnding: PlayerCheck = (match, player) => {
  if (neverGotIn(match, player))
    return ['never had a view of the present, so its joinTime is only the time that it had'];
  const at = droppedAt(match, player);
  const { finished, error } = match.record.players[player].record ?? {};
  const forGood = error ? `, and did not come back (${error})` : '';
  if (at !== undefined) return [`dropped by the relay as silent, ${formatFigure(at, 'ms')} into the match${forGood}`];
  return finished ? [] : ['had not hashed the last step when the drain ended'];
};

const fellBack: PlayerCheck = ({ record }, player) =>
  record.players[player].record?.fellBack ? ['played over WebSocket, since WebRTC did not connect'] : [];

const guestLimits: PlayerCheck = ({ record }, player) => guestCaveats(record.players[player].guest);

const overTheRate: PlayerCheck = ({ plan, record }, player) => {
  const refused = record.relay.some(
    (event) => event.kind === 'refused' && event.player === player && event.reason === 'tooFast',
  );
  const limit = `engine.commandRate (${formatFigure(plan.settings.commandRate, '/s')})`;
  return refused ? [`commands came faster than ${limit}, and the relay turned the rest away until they were late`] : [];
};

/** In ms. Clients report by the second, and less than this of an event says little of it. */
const LEAST_PLAYED = 1000;

/** What a game that was over early kept the match from showing. */
function endedTooSoon({ asked, plan }: SortedMatch): { unmeasured: string | null; missedEvent: string | null } {
  const end = plan.settings.endStep * stepLength(plan.settings);
  const start = Math.min(...asked.players.map(({ client }) => client.measured.from));
  const isCutShort = (span: Span): boolean =>
    plan.settings.endStep < asked.settings.endStep && end < Math.min(span.to, span.from + LEAST_PLAYED);
  const seconds = (at: number): string => `${formatFigure((at - start) / 1000, 'count')} s`;
  const over = end > start ? `the game was over ${seconds(end)} after the warm-up` : 'the game was over in the warm-up';
  const events = asked.players.flatMap(({ client, link }) => [
    ...client.freezes,
    ...link.changes,
    ...(client.joinAt === undefined ? [] : [{ from: client.joinAt, to: client.measured.to }]),
  ]);
  const missed = least(events.filter(isCutShort), ({ from }) => from);
  return {
    unmeasured: isCutShort({ from: start, to: Infinity }) ? `${over}, too soon to measure anything` : null,
    missedEvent: missed ? `${over}, before the event at ${seconds(missed.from)} could have its effect` : null,
  };
}

function ofEachPlayer(match: SortedMatch, ...checks: PlayerCheck[]): string[] {
  return match.plan.players.flatMap((_, player) =>
    checks
      .flatMap((check) => check(match, player))
      .flatMap((found) => (found ? [`${nameOf(match.plan, player)}: ${found}`] : [])),
  );
}

/** Whether the match ran to its end, and under the conditions that were asked. A game that plays badly is valid. */
export function findingsOf(match: SortedMatch, hashChecks: number): Findings {
  const { failure, disturbances } = match.record;
  const { unmeasured, missedEvent } = endedTooSoon(match);
  if (unmeasured) return { failed: [], invalid: [unmeasured], warnings: [] };
  const failed = failure === null ? ofEachPlayer(match, missingData, turnedAway) : [failure];
  // What is missing from a crashed match would only bury the crash under its consequences.
  if (failed.length > 0) return { failed, invalid: [...disturbances], warnings: [] };
  const invalid = [
    ...disturbances,
    ...ofEachPlayer(match, linkMisses, ofDevice(deviceMiss), throttleMiss, deadInDrain),
  ];
  if (missedEvent) invalid.push(missedEvent);
  if (hashChecks === 0) invalid.push('no sealed hash was compared, so nothing shows that the clients agree');
  return {
    failed,
    invalid,
    warnings: ofEachPlayer(match, roughEnding, fellBack, overTheRate, ofDevice(slowHost), guestLimits),
  };
}
