import type { Span } from '../../../clients/internal.ts';
import type { ClientReport } from '../../runners/live/foreign-record.ts';
import { isIn } from '../player-events.ts';
import { shortfall } from '../shortfall.ts';
import type { Quotient } from '../tally.ts';

/** What one page showed of the commands that were issued in the measured time. */
export interface Latencies {
  /** Null if the game does not report it. */
  readonly own: readonly number[] | null;
  readonly others: readonly number[] | null;
  /** Those that it never showed, and that so have no latency. */
  readonly unshown: number;
  readonly unshownRate: Quotient;
}

export interface Commands {
  readonly byPlayer: readonly Latencies[];
  /** An id that two commands had. */
  readonly reused: string | null;
}

/** Follows each command from the page that issued it to those that showed it. */
export function followCommands(pages: readonly Pick<ClientReport, 'issued' | 'shown'>[], measured: Span): Commands {
  const commands = new Map<string, { author: number; at: number }>();
  let reused: string | null = null;
  for (const [author, { issued }] of pages.entries()) {
    for (const { id, at } of issued) {
      if (commands.has(id)) reused ??= id;
      commands.set(id, { author, at });
    }
  }
  // A game that reports a kind of showing on one page reports it on all, so a page without any showed none.
  const reports = (isOwn: boolean): boolean =>
    pages.some(({ shown }, player) =>
      shown.some(({ id }) => commands.has(id) && (commands.get(id)?.author === player) === isOwn),
    );
  const byPlayer = pages.map(({ shown }, player): Latencies => {
    const shownAt = new Map(shown.map(({ id, at }) => [id, at]));
    let unshown = 0;
    const latencies = (isOwn: boolean): number[] | null => {
      const such = [...commands].filter(([, { author }]) => (author === player) === isOwn);
      if (!reports(isOwn)) return null;
      return such.flatMap(([id, { at }]) => {
        if (!isIn(measured, at)) return [];
        const seen = shownAt.get(id);
        if (seen === undefined) unshown++;
        // Two pages' clocks may disagree by a hair.
        return seen === undefined ? [] : [Math.max(0, seen - at)];
      });
    };
    const [own, others] = [latencies(true), latencies(false)];
    const due = [...commands].flatMap(([id, { author, at }]) =>
      (author === player ? own : others) && isIn(measured, at) ? [{ id, scheduledAt: at }] : [],
    );
    return { own, others, unshown, unshownRate: shortfall(due, ({ id }) => shownAt.has(id), measured) };
  });
  return { byPlayer, reused };
}
