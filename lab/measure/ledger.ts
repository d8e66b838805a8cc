import type { Span } from '../../clients/internal.ts';
import type { Verdict } from '../../engine/internal.ts';
import { type EventOf, isIn, type PlayerEvents } from './player-events.ts';
import { shortfall } from './shortfall.ts';
import type { Tally } from './tally.ts';

export type Outcome = Verdict | 'dropped' | 'unresolved';

/** One outcome, as the command's author learnt it. */
export interface LedgerLine {
  readonly command: EventOf<'issued'>;
  readonly outcome: Outcome;
  readonly at: number;
}

/** The commands that a player had scheduled in the measured time, and their outcomes, the drain's included. */
export interface Ledger {
  readonly issued: ReadonlyMap<number, EventOf<'issued'>>;
  readonly lines: readonly LedgerLine[];
  /** The sequence numbers of those that ran: the relay gave them a step, and the match reached it. */
  readonly ran: ReadonlySet<number>;
  /** The same, whether or not the match reached the step. */
  readonly accepted: ReadonlySet<number>;
}

/** The step that the relay gave a command. */
export interface Placement {
  readonly sequence: number;
  readonly step: number;
}

/** `unheard` comes from the relay's log, and settles the commands whose author never heard a verdict. */
export function ledgerOf(events: PlayerEvents, measured: Span, endStep: number, unheard: readonly Placement[]): Ledger {
  const issued = new Map<number, EventOf<'issued'>>();
  for (const command of events.issued) if (isIn(measured, command.scheduledAt)) issued.set(command.sequence, command);
  const lines: LedgerLine[] = [];
  for (const event of [...events.verdict, ...events.dropped, ...events.unresolved]) {
    const command = issued.get(event.sequence);
    if (command) lines.push({ command, outcome: event.kind === 'verdict' ? event.verdict : event.kind, at: event.at });
  }
  const placed = [...events.verdict.filter(({ verdict }) => verdict !== 'cancelled'), ...unheard];
  const sequences = (such: readonly Placement[]): Set<number> => new Set(such.map(({ sequence }) => sequence));
  return { issued, lines, accepted: sequences(placed), ran: sequences(placed.filter(({ step }) => step < endStep)) };
}

/** Each command has exactly one outcome. */
export function balances({ issued, lines }: Ledger): boolean {
  return lines.length === issued.size && new Set(lines.map(({ command }) => command)).size === issued.size;
}

export function ledgerScalars({ issued, lines, ran, accepted }: Ledger, played: Span): Tally['scalars'] {
  const outcomes: Record<Outcome, number> = { onTime: 0, deferred: 0, cancelled: 0, dropped: 0, unresolved: 0 };
  for (const { outcome } of lines) outcomes[outcome]++;
  const neverRan = lines.filter(({ command }) => command.late === 'cancel' && !accepted.has(command.sequence)).length;
  // The next state update makes up for one that was dropped, provided that any gets through.
  const meantToRun = lines.filter(({ outcome }) => outcome !== 'dropped' || ran.size === 0);
  const cancellable = [...issued.values()].filter(({ late }) => late === 'cancel').length;
  return {
    'commands.issued': [issued.size],
    'commands.cancellable': [cancellable],
    'commands.onTime': [outcomes.onTime],
    'commands.deferred': [outcomes.deferred],
    'commands.cancelled': [outcomes.cancelled],
    'commands.dropped': [outcomes.dropped],
    'commands.unresolved': [outcomes.unresolved],
    cancelRate: [neverRan, cancellable],
    deferRate: [outcomes.deferred, issued.size - cancellable],
    lostRate: shortfall(
      meantToRun.map(({ command }) => command),
      ({ sequence }) => ran.has(sequence),
      played,
    ),
  };
}
