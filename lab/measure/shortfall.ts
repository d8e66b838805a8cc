import type { Span } from '../../clients/internal.ts';
import type { Quotient } from './tally.ts';

/** In ms. A command from this close to the end may be overtaken by it, in the soundest of matches. */
const LAST_MOMENTS = 1000;

/** The share of commands that never came to pass. The end excuses the last ones, unless none came to pass at all. */
export function shortfall<Command extends { readonly scheduledAt: number }>(
  commands: readonly Command[],
  cameToPass: (command: Command) => boolean,
  played: Span,
): Quotient {
  const missing = commands.filter((command) => !cameToPass(command));
  if (missing.length === commands.length) return [missing.length, commands.length];
  const excused = missing.filter(({ scheduledAt }) => scheduledAt >= played.to - LAST_MOMENTS).length;
  return [missing.length - excused, commands.length - excused];
}
