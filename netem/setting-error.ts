import { closest, distance } from 'fastest-levenshtein';

/** A value that cannot be used. The message names cause and remedy; `path` leads to it from the setting that was read. */
export class SettingError extends Error {
  override name = 'SettingError';
  readonly path: (string | number)[];

  constructor(message: string, path: (string | number)[] = []) {
    super(message);
    this.path = path;
  }
}

/** Runs `read`, and places what it refuses below `key`. */
export function below<T>(key: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof SettingError ? new SettingError(error.message, [key, ...error.path]) : error;
  }
}

/** The remedy for an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: string[]): string {
  const typed = name.toLowerCase();
  const nearest = closest(typed, known);
  const near = distance(typed, nearest) <= Math.max(1, Math.floor(typed.length / 3));
  return near ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(', ')}.`;
}
