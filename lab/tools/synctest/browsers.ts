import { type Trace, traceOf } from '../../../clients/internal.ts';
import {
  encodeReplay,
  type Game,
  type Replay,
  SHOWN_DIFFERENCES,
  type SyncFault,
  snapshotsOf,
} from '../../../engine/internal.ts';
import { InputError } from '../../exit.ts';
import { launchBrowser, versionOf } from '../../host/browser.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { launchFirefox } from '../../host/firefox.ts';
import { notify } from '../../host/notices.ts';
import { packagePath } from '../../package-root.ts';
import { bundle } from '../../runners/live/bundles.ts';

/** A blank page of a browser. Whoever opens one closes it. */
export interface ScriptHost {
  /** With its version. */
  readonly name: string;
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<void>;
}

export async function openChromium(): Promise<ScriptHost> {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  return {
    name: versionOf(browser),
    evaluate: (expression) => page.evaluate(expression),
    close: () => browser.close(),
  };
}

export function openFirefox(): Promise<ScriptHost> {
  return Cleanup.onFailure(async (cleanup) => {
    const { name, openWindow, close } = await cleanup.keep('Firefox', launchFirefox());
    return { name, evaluate: (await openWindow('about:blank')).evaluate, close };
  });
}

/** Those that there are. Throws `InputError` if there is none, or if one that its variable names does not start. */
export async function openBrowsers(cleanup: Cleanup): Promise<ScriptHost[]> {
  const hosts: ScriptHost[] = [];
  const missing: string[] = [];
  for (const [name, variable, open] of [
    ['Firefox', 'FIREFOX_PATH', openFirefox],
    ['Chromium', 'CHROME_PATH', openChromium],
  ] as const) {
    try {
      hosts.push(await cleanup.keep(name, open()));
    } catch (error) {
      if (!(error instanceof InputError) || process.env[variable]) throw error;
      missing.push(`${name} is not compared. ${error.message}`);
    }
  }
  if (hosts.length === 0) throw new InputError(missing.join('\n'));
  missing.forEach(notify);
  return hosts;
}

async function tracer(gamePath: string): Promise<string> {
  const contents = `import module from ${JSON.stringify(gamePath)};
    import { traceOf } from ${JSON.stringify(packagePath('dist/clients/instrumented/trace.js'))};
    await module.game.init?.();
    export const trace = (...given) => JSON.stringify(traceOf(module.game, ...given));`;
  return (await bundle(contents)).text;
}

/** Plays a replay in a browser and in Node, whose values are the expected ones, and compares every state. */
export async function compareWithNode(
  host: ScriptHost,
  gamePath: string,
  game: Game,
  replay: Replay,
): Promise<SyncFault | null> {
  const blob = `new Blob([${JSON.stringify(await tracer(gamePath))}], { type: 'text/javascript' })`;
  await host.evaluate(`void (globalThis.tracer = import(URL.createObjectURL(${blob})))`);
  const bytes = [...encodeReplay(replay)];
  const bothUpTo = async (step: number | null): Promise<[Trace, Trace]> => {
    const text = await host.evaluate(`tracer.then(({ trace }) => trace([${bytes}], ${step}))`);
    return [traceOf(game, bytes, step), JSON.parse(text as string)];
  };
  const [inNode, inBrowser] = await bothUpTo(null);
  const step = inNode.hashes.findIndex((hash, index) => hash !== inBrowser.hashes[index]);
  if (step < 0) return null;
  const snapshots = snapshotsOf(game, replay.settings);
  const [expected, actual] = (await bothUpTo(step)).map(({ state }) => snapshots.fromBytes(Uint8Array.from(state)));
  return { step, differences: snapshots.diff(expected, actual, SHOWN_DIFFERENCES) };
}
