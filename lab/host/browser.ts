import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { InputError } from '../exit.ts';
import { firstProgram, programNamedBy } from './program.ts';

const REMEDY =
  'Install Chrome, Chromium or Edge (or run `npx playwright-core install chromium`), or set CHROME_PATH to one. ' +
  '`--runner sim` needs no browser.';

/** Playwright itself turns off background networking, updates, sync and the throttling of background pages. */
const FLAGS = ['--allow-loopback-in-peer-connection', '--disable-quic', '--disable-gpu'];

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`, 'Contents', 'MacOS', name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((program) => roots.map((root) => join(root, program)));
  }
  return ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
}

/** `CHROME_PATH`, else an installed Chrome, Chromium or Edge, else the Chromium that Playwright downloaded. */
export function findBrowser(): string | undefined {
  return programNamedBy('CHROME_PATH') ?? firstProgram([...usualPlaces(), chromium.executablePath()]);
}

/** Starts the browser headless, with `flags` added to the lab's own. The caller closes it. */
export async function launchBrowser(flags: readonly string[] = []): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new InputError(`No browser was found. ${REMEDY}`);
  try {
    // Playwright's own signal handlers would end the process before the caller has stored its results and cleaned up.
    // The browser still ends with this process, when its control pipe closes.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    return await chromium.launch({ executablePath, args: [...FLAGS, ...flags], ...signals });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError(`The browser ${executablePath} did not start: ${cause}\n${REMEDY}`, { cause: error });
  }
}
