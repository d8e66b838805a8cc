import type { Verdict } from '../protocol/log-entry.ts';
import type { CommandRule } from '../rules.ts';
import { longestInputDelay, type MatchSettings, stepAt } from '../settings.ts';

/** A client's clock may be this far ahead of the relay's, in ms, before its commands are refused. */
const CLOCK_LEEWAY = 1000;

/** Step s is sealed once the clock passes its end by the timeout. This is the first step that is not. */
export function oldestOpenStep(settings: MatchSettings, matchTime: number): number {
  return Math.min(stepAt(settings, matchTime - settings.timeout), settings.endStep ?? Number.POSITIVE_INFINITY);
}

export function isTooFarAhead(settings: MatchSettings, step: number, matchTime: number): boolean {
  return step > stepAt(settings, matchTime + CLOCK_LEEWAY) + longestInputDelay(settings);
}

/** The verdict on a command that reaches the relay now, and the step it gets. */
export function ruleOn(
  settings: MatchSettings,
  rule: CommandRule,
  step: number,
  matchTime: number,
): { verdict: Verdict; step: number } {
  // Not capped at the match's end: a command that an input delay puts beyond it can be late as any other.
  const oldest = stepAt(settings, matchTime - settings.timeout);
  if (step >= oldest) return { verdict: 'onTime', step };
  if (rule.late === 'cancel') return { verdict: 'cancelled', step };
  // In the present, a state update would run after newer ones that are on time, and overwrite them.
  const toPresent = settings.deferTo === 'present' && rule.channel !== 'stateUpdate';
  return { verdict: 'deferred', step: toPresent ? stepAt(settings, matchTime) : oldest };
}
