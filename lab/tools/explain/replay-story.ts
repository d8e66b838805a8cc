// A story from a match's stored replay alone: the log, and when each player added or removed each command.
import { min } from 'd3-array';
import {
  type EncodedCommand,
  LEAVE,
  type LogEntry,
  type MatchRules,
  type Replay,
  sealTime,
  stepAt,
  stepLength,
} from '../../../engine/internal.ts';
import { formatFigure } from '../../../reports/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { type Candidates, GRAVITY, type Issued, idOf } from './choose-command.ts';
import type { StoryLine } from './packet-lines.ts';
import { conclusionOf, issueLine, rulingOf, type Story, sealLine, storyFrom } from './story.ts';

const isPlayers = ({ type }: EncodedCommand): boolean => type > LEAVE;

function entriesById({ log }: Replay): Map<string, LogEntry> {
  return new Map(log.filter(isPlayers).map((entry) => [idOf(entry), entry]));
}

/** A player first predicts with a command at the moment of issuing it. */
export function candidatesInReplay(replay: Replay, rules: MatchRules): Candidates {
  const entries = entriesById(replay);
  const issued = new Map<string, Issued>();
  const depths = new Map<string, number>();
  for (const [seer, { sightings }] of replay.players.entries()) {
    for (const { at, command } of sightings.filter((sighting) => isPlayers(sighting.command))) {
      const { player, sequence, step, type } = command;
      const id = idOf(command);
      const { name, late } = rules.commands[type];
      if (player !== seer) depths.set(id, (depths.get(id) ?? 0) + Math.max(0, stepAt(replay.settings, at) - step));
      else if (!issued.has(id))
        issued.set(id, { kind: 'issued', at, scheduledAt: at, player, sequence, step, command: name, late });
    }
  }
  const harmOf = (id: string): number => GRAVITY[entries.get(id)?.verdict ?? 'dropped'] + (depths.get(id) ?? 0);
  return { commands: [...issued.values()], harmOf };
}

function sightingLines({ players, settings }: Replay, issued: Issued): StoryLine[] {
  return players.flatMap(({ sightings }, seer) => {
    const own = sightings.filter(({ command }) => isPlayers(command) && idOf(command) === idOf(issued));
    return own.slice(seer === issued.player ? 1 : 0).map(({ at, change, command }) => {
      const behind = stepAt(settings, at) - command.step;
      const news = seer === issued.player ? `puts it in step ${command.step}` : 'receives it';
      const text = change === 'remove' ? 'takes it back' : news;
      return {
        at,
        text: `player ${seer} ${text}${behind > 0 ? `, ${formatFigure(behind, 'steps')} in the past` : ''}`,
      };
    });
  });
}

/** The log is in the order of arrival. An entry came before its step was sealed, and before another player saw it. */
function latestArrival(replay: Replay, entry: LogEntry): number | undefined {
  const later = replay.log.slice(entry.index).filter(({ verdict }) => verdict !== 'cancelled');
  const ids = new Set(later.filter(isPlayers).map(idOf));
  const seen = replay.players.flatMap(({ sightings }, seer) =>
    sightings.filter(({ command }) => isPlayers(command) && command.player !== seer && ids.has(idOf(command))),
  );
  return min([...later.map(({ step }) => sealTime(replay.settings, step)), ...seen.map(({ at }) => at)]);
}

export function replayStory(plan: MatchPlan, replay: Replay, rules: MatchRules, command: Issued): Story {
  const { settings } = replay;
  const entry = entriesById(replay).get(idOf(command));
  const lines = [issueLine(command), ...sightingLines(replay, command), sealLine(settings, command)];
  if (!entry) {
    const isUpdate = rules.commands.find(({ name }) => name === command.command)?.channel === 'stateUpdate';
    const outcome = isUpdate ? 'dropped' : 'unresolved';
    const conclusion = conclusionOf(outcome, settings.timeout, null);
    return storyFrom(plan, command, { outcome, lines, neededTimeout: null, conclusion });
  }
  const by = latestArrival(replay, entry);
  let conclusion = `It was ${entry.verdict === 'onTime' ? 'on time' : entry.verdict}. The run did not keep when it reached the relay.`;
  if (by !== undefined) {
    lines.push({ at: by, text: `the relay receives it no later than this, and ${rulingOf(entry)}` });
    const enough = Math.max(0, Math.floor(by - (command.step + 1) * stepLength(settings)) + 1);
    conclusion += ` It needed a timeout of at most ${entry.verdict === 'onTime' ? Math.min(enough, settings.timeout) : enough} ms (now ${settings.timeout} ms).`;
  }
  return storyFrom(plan, command, { outcome: entry.verdict, lines, neededTimeout: null, conclusion });
}
