import { InputError } from '../exit.ts';
import { firstProgram, programNamedBy } from './program.ts';

const USUAL_PLACES = [
  'firefox',
  'firefox-esr',
  '/Applications/Firefox.app/Contents/MacOS/firefox',
  'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
];

/** The path of Firefox, from `FIREFOX_PATH` or where it is installed. Throws an `InputError` that says how to get it. */
export function findFirefox(): string {
  const found = programNamedBy('FIREFOX_PATH') ?? firstProgram(USUAL_PLACES);
  if (found) return found;
  throw new InputError('Firefox was not found. Install it, or set FIREFOX_PATH to it.');
}
