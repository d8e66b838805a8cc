// Owns one Firefox. Unlike Chromium, that does not end with the program that started it, so this process ends it.
import { type Browser, launch } from 'puppeteer-core';
import { childFolder, serveParent } from './child.ts';
import { within } from './waiting.ts';

export interface FirefoxWindow {
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<void>;
}

export interface FirefoxKeeper {
  /** Gives its version. */
  launch(path: string): Promise<string>;
  /** Each has a context of its own, and so a process of its own, and gets frames. */
  openWindow(url: string): Promise<FirefoxWindow>;
  isAlive(): Promise<boolean>;
}

/** In ms. */
const LIMIT = { start: 60_000, close: 3000 } as const;

const PREFERENCES = {
  // No name resolves, so none of Firefox's own servers can be reached. The lab's pages are at a numeric address.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  // These would keep trying, on a core that the match needs. Puppeteer switches off updates, studies and block lists.
  'datareporting.usage.uploadEnabled': false,
  'toolkit.telemetry.unified': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
  'browser.region.update.enabled': false,
  'browser.region.network.url': '',
  'dom.ipc.processPrelaunch.enabled': false,
  // WebRTC goes to a link on loopback, and announces nothing by multicast.
  'media.peerconnection.ice.loopback': true,
  'media.peerconnection.ice.obfuscate_host_addresses': false,
  // Without leave to use a microphone, a page's WebRTC keeps to the default route. The microphone is a dummy.
  'permissions.default.microphone': 1,
  'media.navigator.permission.disabled': true,
  'media.navigator.streams.fake': true,
  // Work is timed in µs.
  'privacy.reduceTimerPrecision': false,
  'privacy.reduceTimerPrecision.unconditional': false,
};

let browser: Browser | undefined;

const keeper: FirefoxKeeper = {
  async launch(executablePath) {
    browser = await launch({
      ...{ browser: 'firefox', executablePath, userDataDir: childFolder(), timeout: LIMIT.start, handleSIGTERM: false },
      extraPrefsFirefox: PREFERENCES,
      env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: '1' },
      defaultViewport: null,
    });
    return (await browser.version()).replace(/^.*\//, '');
  },
  async openWindow(url) {
    const context = await (browser as Browser).createBrowserContext();
    const page = await context.newPage({ type: 'window' });
    await page.goto(url, { timeout: LIMIT.start });
    return {
      evaluate: (expression) => page.evaluate(expression),
      close: async () => void (browser?.connected && (await context.close())),
    };
  },
  isAlive: async () => browser?.connected ?? false,
};

// Puppeteer kills a browser that is left when this process exits.
serveParent(keeper, () => within(LIMIT.close, 'Firefox did not end', browser?.close()));
