import { closest, distance } from 'fastest-levenshtein';
import { SettingError } from '../../../netem/index.ts';

export type Path = readonly (string | number)[];

/** A setting that cannot be used. The message gives the cause and the remedy. */
export interface Problem {
  readonly path: Path;
  readonly message: string;
}

/** Runs `read`, and places what it refuses below `path`. */
export function at<T>(path: Path, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof SettingError ? new SettingError(error.message, [...path, ...error.path]) : error;
  }
}

/** The known name that `name` is probably a misspelling of. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const typed = name.toLowerCase().slice(0, 200);
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const best = closest(typed, lowered);
  return distance(typed, best) <= Math.max(2, typed.length / 3) ? known[lowered.indexOf(best)] : undefined;
}

/** The remedy for an unknown name. */
export function suggest(name: string, known: readonly string[]): string {
  const meant = nearest(name, known);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'There are none: leave it out.';
}

/** A value as a message or a table shows it. */
export function shown(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
