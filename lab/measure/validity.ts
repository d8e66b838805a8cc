import { SIDES } from '../../netem/index.ts';
import { formatFigure } from '../../reports/index.ts';
import { deviceMiss, slowHost } from './device-checks.ts';
import { balances } from './ledger.ts';
import { bypass, delayMiss, lossMiss } from './link-checks.ts';
import type { PlayedMatch } from './measure-player.ts';
import { windowsIn } from './player-events.ts';
import { simulatorTime } from './work-metrics.ts';

/** Sentences on a match, by what they make of it. */
export interface Findings {
  readonly failed: string[];
  readonly invalid: string[];
  readonly warnings: string[];
}

type PlayerCheck = (match: PlayedMatch, player: number) => (string | null)[];

function droppedAt({ record }: PlayedMatch, player: number): number | undefined {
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

const linkMisses: PlayerCheck = ({ plan, record }, player) => {
  const { link, record: client } = record.players[player];
  if (!link) return ['the link reported nothing, so what it did is unknown'];
  const relay = record.relay.findLast((event) => event.kind === 'ended')?.traffic[player];
  const receivers = { up: relay, down: client?.traffic };
  return SIDES.flatMap((side) => {
    const receiver = receivers[side];
    return [
      receiver ? bypass(link, side, receiver, plan.transport) : `traffic at the end of the ${side}link is unknown`,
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

const deadInDrain: PlayerCheck = (match, player) => {
  const unresolved = match.events[player].unresolved.length;
  if (unresolved === 0 || droppedAt(match, player) !== undefined) return [];
  return [`${unresolved} commands had no verdict after the drain, when the link should have been clear`];
};

const roughEnding: PlayerCheck = (match, player) => {
  const at = droppedAt(match, player);
  if (at !== undefined) return [`dropped by the relay as silent, ${formatFigure(at, 'ms')} into the match`];
  return match.record.players[player].record?.finished ? [] : ['had not hashed the last step when the drain ended'];
};

function ofEachPlayer(match: PlayedMatch, ...checks: PlayerCheck[]): string[] {
  return match.plan.players.flatMap((_, player) =>
    checks.flatMap((check) => check(match, player)).flatMap((found) => (found ? [`player ${player}: ${found}`] : [])),
  );
}

/** Whether the match ran to its end, and under the conditions that were asked. A game that plays badly is valid. */
export function findingsOf(match: PlayedMatch, hashChecks: number): Findings {
  const { failure, disturbances } = match.record;
  const failed = failure === null ? ofEachPlayer(match, missingData) : [failure];
  // What is missing from a crashed match would only bury the crash under its consequences.
  if (failed.length > 0) return { failed, invalid: [...disturbances], warnings: [] };
  const invalid = [...disturbances, ...ofEachPlayer(match, linkMisses, ofDevice(deviceMiss), deadInDrain)];
  if (hashChecks === 0) invalid.push('no sealed hash was compared, so nothing shows that the clients agree');
  return { failed, invalid, warnings: ofEachPlayer(match, roughEnding, ofDevice(slowHost)) };
}
