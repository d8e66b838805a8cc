import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import { InputError } from '../exit.ts';
import { firstProgram, programNamedBy } from './program.ts';

const REMEDY =
  'Install Chrome, Chromium or Edge (or run `npx playwright-core install chromium`), or set CHROME_PATH to one. ' +
  '`--runner sim` needs no browser.';

/** Playwright turns off background networking and updates, and Chromium still calls on these. */
const OWN_SERVERS = ['google.com', 'googleapis.com', 'gstatic.com', 'gvt1.com'];
/** Chromium obeys only the last list that it is given, so this one must also hold what Playwright turns off. */
const DISABLED_FEATURES = [
  // Each window would load its address bar's hidden menus, which takes a second of CPU while a match warms up.
  'WebUIOmniboxAimPopup,WebUIOmniboxPopup',
  // These use the network.
  'AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch',
  // These get in the way of driving a page.
  'AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,PaintHolding,SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin,ThirdPartyStoragePartitioning',
  'msEdgeUpdateLaunchServicesPreferredVersion,msForceBrowserSignIn',
];
const FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join()}`,
  '--allow-loopback-in-peer-connection',
  '--disable-quic',
  '--disable-gpu',
  `--host-resolver-rules=${OWN_SERVERS.map((domain) => `MAP *.${domain} ~NOTFOUND`).join(', ')}`,
];

/** Chromium on Linux puts a socket there, whose path may have 107 bytes. */
const LONGEST_TMPDIR = 60;

/** Loaded when needed, since that takes most of a second. */
const chromium = (): BrowserType => createRequire(import.meta.url)('playwright-core').chromium;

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

/** `CHROME_PATH`, else each installed Chrome, Chromium and Edge, and the Chromium that Playwright downloaded. */
function findBrowsers(): string[] {
  const named = programNamedBy('CHROME_PATH');
  return named
    ? [named]
    : [...usualPlaces(), chromium().executablePath()].flatMap((place) => firstProgram([place]) ?? []);
}

/** The first that would be tried. */
export function findBrowser(): string | undefined {
  return findBrowsers()[0];
}

/** Starts the first browser that does start, headless: Ubuntu's `chromium` may be a stub that only asks for a snap. */
export async function startBrowser(flags: readonly string[] = []): Promise<{ browser: Browser; path: string }> {
  // Playwright's own signal handlers would end the process before the caller has stored its results and cleaned up.
  // The browser still ends with this process, when its control pipe closes.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const env = { ...process.env, ...(tmpdir().length > LONGEST_TMPDIR && { TMPDIR: '/tmp' }) };
  const failures: string[] = [];
  for (const path of findBrowsers()) {
    try {
      return {
        path,
        browser: await chromium().launch({ executablePath: path, args: [...FLAGS, ...flags], env, ...signals }),
      };
    } catch (error) {
      failures.push(`The browser ${path} did not start: ${(error as Error).message.split('\n')[0]}\n`);
    }
  }
  throw new InputError(`${failures.join('') || 'No browser was found. '}${REMEDY}`);
}

/** With `flags` added to the lab's own. Throws `InputError` if none starts. The caller closes it. */
export async function launchBrowser(flags?: readonly string[]): Promise<Browser> {
  return (await startBrowser(flags)).browser;
}

export const versionOf = (browser: Browser): string => `Chromium ${browser.version()}`;
