import type { ClientEvent } from '../../../clients/internal.ts';
import { LEAVE, type LogEntry, type MatchSettings, sealTime, stepLength } from '../../../engine/internal.ts';
import { formatFigure } from '../../../reports/index.ts';
import type { Outcome } from '../../measure/index.ts';
import { type MatchPlan, nameOf } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../../runners/runner.ts';
import type { SimulatedPacket } from '../../runners/sim/index.ts';
import type { Issued } from './choose-command.ts';
import { linkLines, packetLines, type StoryLine } from './packet-lines.ts';

/** One command's history. Times are in ms from the end of the warm-up, as in an experiment's events. */
export interface Story {
  readonly player: number;
  readonly sequence: number;
  readonly command: string;
  readonly outcome: Outcome;
  readonly lines: readonly StoryLine[];
  /** The shortest `engine.timeout`, in whole ms, under which it would have been on time. Null if it never arrived, or the run did not keep when. */
  readonly neededTimeout: number | null;
  readonly conclusion: string;
}

const ms = (time: number): string => formatFigure(time, 'ms');

export function issueLine(command: Issued): StoryLine {
  const wait = command.at - command.scheduledAt;
  const late = wait >= 5 ? `, ${ms(wait)} after it was scheduled` : '';
  return { at: command.at, text: `player ${command.player} issues ${command.command} for step ${command.step}${late}` };
}

export function sealLine(settings: MatchSettings, { step }: Issued): StoryLine {
  return { at: sealTime(settings, step), text: `the relay seals step ${step}` };
}

export function rulingOf({ verdict, step }: LogEntry): string {
  return { onTime: 'accepts it', deferred: `defers it to step ${step}`, cancelled: 'cancels it' }[verdict];
}

function clientText(event: ClientEvent, player: number, command: Issued): string | false {
  const isIt = (other: { player: number; sequence: number } | null): boolean =>
    other?.player === command.player && other.sequence === command.sequence;
  switch (event.kind) {
    case 'verdict':
      return isIt({ player, sequence: event.sequence }) && 'learns the verdict';
    case 'dropped':
      return isIt({ player, sequence: event.sequence }) && 'learns that it will never run';
    case 'received':
      return isIt(event) && 'receives it';
    case 'shown':
      return isIt(event) && `sees it, ${ms(Math.max(0, event.at - command.scheduledAt))} after it was scheduled`;
    case 'rewind':
      return isIt(event.cause) && `rolls back ${formatFigure(event.depth, 'steps')} because of it`;
    default:
      return false;
  }
}

function clientLines(plan: MatchPlan, record: MatchRecord, command: Issued): StoryLine[] {
  return record.players.flatMap(({ events }, player) =>
    events.flatMap((event) => {
      const text = clientText(event, player, command);
      return text && 'at' in event ? [{ at: event.at, text: `${nameOf(plan, player)} ${text}` }] : [];
    }),
  );
}

export function conclusionOf(outcome: Outcome, timeout: number, needed: number | null): string {
  if (needed === null) {
    return outcome === 'dropped'
      ? 'It was dropped: a state update is sent once, and this one was lost or overtaken. No timeout would have saved it.'
      : 'The relay never took it in, so no timeout would have saved it.';
  }
  if (outcome === 'onTime')
    return `It was on time, and would still have been with a timeout of ${needed} ms (now ${timeout} ms).`;
  return `It was ${outcome}. A timeout of ${needed} ms (now ${timeout} ms) would have saved it.`;
}

/** `packets` is null where the runner cannot follow them. */
export function storyOf(
  plan: MatchPlan,
  record: MatchRecord,
  packets: readonly SimulatedPacket[] | null,
  command: Issued,
): Story {
  const { player, sequence } = command;
  const { timeout } = plan.settings;
  const logged = record.relay
    .filter((event) => event.kind === 'logged')
    .find(({ entry }) => entry.type > LEAVE && entry.player === player && entry.sequence === sequence);
  const dropped = record.players[player].events.some(
    (event) => event.kind === 'dropped' && event.sequence === sequence,
  );
  const outcome = logged?.entry.verdict ?? (dropped ? 'dropped' : 'unresolved');
  const stepEnd = (command.step + 1) * stepLength(plan.settings);
  const neededTimeout = logged ? Math.max(0, Math.floor(logged.at - stepEnd) + 1) : null;
  const lines = [
    issueLine(command),
    ...(packets ? packetLines(packets, command) : linkLines(record, command)),
    ...clientLines(plan, record, command),
    sealLine(plan.settings, command),
  ];
  // The sort is stable, and the ruling comes before the packets that it causes in the same instant.
  if (logged) lines.splice(1, 0, { at: logged.at, text: `the relay receives it and ${rulingOf(logged.entry)}` });
  return storyFrom(plan, command, {
    outcome,
    lines,
    neededTimeout,
    conclusion: conclusionOf(outcome, timeout, neededTimeout),
  });
}

/** Puts the lines in order, and counts their times from the end of the warm-up. */
export function storyFrom(
  plan: MatchPlan,
  { player, sequence, command }: Issued,
  told: Omit<Story, 'player' | 'sequence' | 'command'>,
): Story {
  const start = plan.players[player].client.measured.from;
  const lines = told.lines.toSorted((a, b) => a.at - b.at).map(({ at, text }) => ({ at: at - start, text }));
  return { player, sequence, command, ...told, lines };
}

export function formatStory({ player, sequence, command, lines, conclusion }: Story): string {
  const [first] = lines;
  const rows = lines.map(({ at, text }) => `${`+${(at - first.at).toFixed(1)} ms`.padStart(12)}  ${text}`);
  const title = `Command ${sequence} of player ${player} (${command}), at ${(first.at / 1000).toFixed(3)} s`;
  return [title, '', ...rows, '', conclusion].join('\n');
}
