import { InputError } from '../exit.ts';
import { packagePath } from '../package-root.ts';
import { startChild } from './child.ts';
import { Cleanup } from './cleanup.ts';
import type { FirefoxKeeper } from './firefox-keeper.ts';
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

export interface Firefox extends Omit<FirefoxKeeper, 'launch'> {
  /** With its version. */
  readonly name: string;
  close(): Promise<void>;
}

/** Starts a headless Firefox. Throws `InputError` if there is none, or if it does not start. The caller closes it. */
export async function launchFirefox(): Promise<Firefox> {
  const path = findFirefox();
  return Cleanup.onFailure(async (cleanup) => {
    const starting = startChild<FirefoxKeeper>("Firefox's keeper", packagePath('dist/lab/host/firefox-keeper.js'));
    const { launch, ...firefox } = await cleanup.keep('Firefox', starting);
    const version = await launch(path).catch((error: Error) => {
      throw new InputError(`Firefox (${path}) did not start: ${error.message.split('\n')[0]}`);
    });
    return { ...firefox, name: `Firefox ${version}` };
  });
}
