import { SettingError } from '../../netem/index.ts';
import { InputError } from '../exit.ts';

/** Runs `read`, and reports a setting that it refuses as bad input on the command line. */
export function asInput<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof SettingError ? new InputError(error.message) : error;
  }
}
