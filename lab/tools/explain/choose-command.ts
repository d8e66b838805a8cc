import { greatest, least } from 'd3-array';
import type { ClientEvent } from '../../../clients/internal.ts';
import { InputError } from '../../exit.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../../runners/runner.ts';

export type Issued = Extract<ClientEvent, { kind: 'issued' }> & { readonly player: number };

/** Narrows down which command to explain. With neither `sequence` nor `at`, the one that fared worst is taken. */
export interface CommandChoice {
  readonly player?: number;
  /** A command's name, such as `shoot`. */
  readonly command?: string;
  readonly sequence?: number;
  /** In ms from the end of the warm-up, as in an experiment's events. */
  readonly at?: number;
}

/** Any cancelled command ranks above any deferred one, and so on down. */
export const GRAVITY = { unresolved: 4e9, cancelled: 3e9, deferred: 2e9, dropped: 1e9, onTime: 0 } as const;

/** A match's commands, and how badly each fared. */
export interface Candidates {
  readonly commands: readonly Issued[];
  harmOf(id: string): number;
}

export function idOf({ player, sequence }: { player: number; sequence: number }): string {
  return `${player} ${sequence}`;
}

export function candidatesInRecord(record: MatchRecord): Candidates {
  const commands: Issued[] = [];
  const harm = new Map<string, number>();
  const add = (id: string, amount: number): void => void harm.set(id, (harm.get(id) ?? 0) + amount);
  for (const [player, { events }] of record.players.entries()) {
    for (const event of events) {
      if (event.kind === 'issued') commands.push({ ...event, player });
      else if (event.kind === 'verdict') add(idOf({ ...event, player }), GRAVITY[event.verdict]);
      else if (event.kind === 'dropped' || event.kind === 'unresolved')
        add(idOf({ ...event, player }), GRAVITY[event.kind]);
      else if (event.kind === 'rewind' && event.cause) add(idOf(event.cause), event.depth);
    }
  }
  return { commands, harmOf: (id) => harm.get(id) ?? 0 };
}

function narrow(commands: readonly Issued[], key: 'player' | 'command', wanted: string | number | undefined): Issued[] {
  const kept = commands.filter((command) => wanted === undefined || command[key] === wanted);
  if (kept.length > 0) return kept;
  const known = [...new Set(commands.map((command) => command[key]))].join(', ');
  throw new InputError(`No command matches --${key} ${wanted}. This match has: ${known}.`);
}

export function chooseCommand(plan: MatchPlan, { commands: all, harmOf }: Candidates, choice: CommandChoice): Issued {
  if (all.length === 0) throw new InputError('No command was issued in this match, so there is nothing to explain.');
  const { sequence, at } = choice;
  if (sequence !== undefined && choice.player === undefined) {
    throw new InputError('Each player numbers its own commands: give --player with --sequence.');
  }
  const commands = narrow(narrow(all, 'player', choice.player), 'command', choice.command);
  if (sequence !== undefined) {
    const found = commands.find((command) => command.sequence === sequence);
    if (found) return found;
    const range = `${commands[0].sequence} to ${commands[commands.length - 1].sequence}`;
    throw new InputError(
      `No command matches --sequence ${sequence}. Those of player ${choice.player} run from ${range}.`,
    );
  }
  const { from, to } = plan.players[0].client.measured;
  if (at === undefined) {
    const measured = commands.filter(({ scheduledAt }) => scheduledAt >= from);
    return greatest(measured, (command) => harmOf(idOf(command))) ?? commands[0];
  }
  if (from + at > to) throw new InputError(`--at is past the end of the match, which lasts ${(to - from) / 1000}s.`);
  return least(commands, ({ scheduledAt }) => Math.abs(scheduledAt - from - at)) ?? commands[0];
}
