import { startChild } from '../../host/child.ts';
import { Cleanup, type Closable } from '../../host/cleanup.ts';
import { packagePath } from '../../package-root.ts';
import type { Sides } from './links/netem/kernel.ts';
import type { Supplier } from './parts.ts';
import type { NativePlayers } from './players/native/process.ts';
import type { ScriptedPlayers } from './players/scripted/process.ts';
import type { NativeServers } from './servers/native/process.ts';
import type { OwnServers } from './servers/own/process.ts';

/** The parts of one match share a new process, which ends when the first of them is closed. */
function processPerMatch<Request, Opened extends Closable>(name: string, module: string): Supplier<Request, Opened> {
  let current: Promise<Supplier<Request, Opened>> | undefined;
  return {
    async open(request) {
      current ??= startChild(name, packagePath('dist/lab/runners/live', module));
      const own = current;
      const close = async (): Promise<void> => {
        if (current === own) current = undefined;
        await (await own).close();
      };
      try {
        return { ...(await (await own).open(request)), close };
      } catch (error) {
        await close();
        throw error;
      }
    },
    close: async () => {},
  };
}

const chromium = async () => (await import('./players/chromium/pages.ts')).chromiumPages();

/**
 * Starts a supplier of each kind of server, player and link on this machine. A container's agent serves this table,
 * and loads only the kinds that it is asked for.
 */
export const KINDS = {
  /** `games` are the bundles that the relay may simulate. */
  async relay(host: string, games: readonly string[]) {
    const relay = (await import('./servers/relay.ts')).localRelay(host, games);
    await relay.process();
    return relay;
  },

  ownServers: async (): Promise<OwnServers> => processPerMatch("the server's keeper", 'servers/own/process.js'),

  nativeServers: async (): Promise<NativeServers> =>
    processPerMatch("the server's keeper", 'servers/native/process.js'),

  /** Ready for `count` players at once. */
  chromium: (count: number) =>
    Cleanup.onFailure(async (cleanup) => {
      const pages = await cleanup.keep('the browser', chromium());
      await pages.prepare(count);
      return pages;
    }),

  firefox: async (count: number) => (await import('./players/visitors/firefox.ts')).firefoxPages(count),

  scriptedPlayers: async (): Promise<ScriptedPlayers> => ({
    ...processPerMatch("the scripts' process", 'players/scripted/process.js'),
    describe: () => chromium().then((pages) => pages.describe().finally(pages.close)),
  }),

  nativePlayers: async (): Promise<NativePlayers> =>
    processPerMatch("the clients' keeper", 'players/native/process.js'),

  /** Takes the hop's own address on each side. */
  netem: async (addresses: Record<keyof Sides, string>) => (await import('./links/netem/hop.ts')).netemLinks(addresses),
};

export type Kinds = typeof KINDS;
