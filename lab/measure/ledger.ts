import type { Span } from '../../clients/internal.ts';
import type { Verdict } from '../../engine/internal.ts';
import { type EventOf, isIn, type PlayerEvents } from './player-events.ts';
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
}

export function ledgerOf(events: PlayerEvents, measured: Span): Ledger {
  const issued = new Map<number, EventOf<'issued'>>();
  for (const command of events.issued) if (isIn(measured, command.scheduledAt)) issued.set(command.sequence, command);
  const lines: LedgerLine[] = [];
  for (const event of [...events.verdict, ...events.dropped, ...events.unresolved]) {
    const command = issued.get(event.sequence);
    if (command) lines.push({ command, outcome: event.kind === 'verdict' ? event.verdict : event.kind, at: event.at });
  }
  return { issued, lines };
}

/** Each command has exactly one outcome. */
export function balances({ issued, lines }: Ledger): boolean {
  return lines.length === issued.size && new Set(lines.map(({ command }) => command)).size === issued.size;
}

/** `ran` holds the sequence numbers that the relay's log ran: it settles those whose author never heard. */
export function ledgerScalars({ issued, lines }: Ledger, ran: ReadonlySet<number>): Tally['scalars'] {
  const outcomes: Record<Outcome, number> = { onTime: 0, deferred: 0, cancelled: 0, dropped: 0, unresolved: 0 };
  let neverRan = 0;
  for (const { command, outcome } of lines) {
    outcomes[outcome]++;
    const lost =
      outcome === 'unresolved' ? !ran.has(command.sequence) : outcome === 'cancelled' || outcome === 'dropped';
    if (lost && command.late === 'cancel') neverRan++;
  }
  const cancellable = [...issued.values()].filter(({ late }) => late === 'cancel').length;
  return {
    'commands.issued': [issued.size],
    'commands.onTime': [outcomes.onTime],
    'commands.deferred': [outcomes.deferred],
    'commands.cancelled': [outcomes.cancelled],
    'commands.dropped': [outcomes.dropped],
    'commands.unresolved': [outcomes.unresolved],
    cancelRate: [neverRan, cancellable],
    deferRate: [outcomes.deferred, issued.size - cancellable],
  };
}
