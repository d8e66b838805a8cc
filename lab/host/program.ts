import which from 'which';
import { InputError } from '../exit.ts';

/** The first of these names on the PATH, or of these paths, that can be run. */
export function firstProgram(candidates: readonly string[]): string | undefined {
  for (const candidate of candidates) {
    const found = which.sync(candidate, { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** The program that an environment variable names. A wrong name is refused: another program would give other figures. */
export function programNamedBy(variable: string): string | undefined {
  const named = process.env[variable];
  if (!named) return undefined;
  const found = firstProgram([named]);
  if (!found) throw new InputError(`${variable} is "${named}", which is not a program. Correct it, or unset it.`);
  return found;
}
