import { readFile } from 'node:fs/promises';
import { LOOPBACK } from '../../../relay/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { fromFiles, openSite, type SiteRequest } from '../../host/site.ts';
import { packagePath } from '../../package-root.ts';
import { writeMappedGame } from '../../plan/games/index.ts';
import { bundleClient, type ClientBundles } from '../../runners/live/bundles.ts';
import { localRelay } from '../../runners/live/servers/relay.ts';
import { OpenMatch } from './open-match.ts';
import { type Lobby, Person } from './person.ts';
import type { PlayPlan } from './plan-play.ts';

export interface PlayServer {
  /** Of the page, at each address that it listens on. */
  readonly urls: readonly string[];
  close(): Promise<void>;
}

async function filesOf({ scripts }: ClientBundles): Promise<Map<string, string>> {
  const read = (name: string): Promise<string> => readFile(packagePath('clients/instrumented/play', name), 'utf8');
  return new Map([
    ['/', await read('page.html')],
    ['/page.css', await read('page.css')],
    ['/page.js', scripts.page],
    ['/worker.js', scripts.worker],
  ]);
}

/** Serves the page, and hosts one match after another. Throws `InputError` if it cannot listen. */
export function servePlay(
  play: PlayPlan,
  { host, port }: Pick<SiteRequest, 'host' | 'port'>,
  log: (line: string) => void,
): Promise<PlayServer> {
  return Cleanup.onFailure(async (cleanup) => {
    const { path } = play.cell.game;
    const [game, page] = [path, packagePath('dist/clients/instrumented/play/page.js')].map((file) =>
      JSON.stringify(file),
    );
    const bundles = await bundleClient(path, `import { runPage } from ${page}; runPage(() => import(${game}));`);
    // Like the page, bots keep the code that the command started with, however the game is edited meanwhile.
    const botGame = await writeMappedGame(play.cell.game.mappedBundle, cleanup);

    const relay = cleanup.keep('the relay', localRelay(LOOPBACK));
    let latest: Promise<OpenMatch | undefined> = Promise.resolve(undefined);
    let played = 0;
    const lobby: Lobby = {
      play,
      people: new Set(),
      explain: bundles.explain,
      log,
      match() {
        const next = latest.then((match) =>
          match && !match.isOver ? match : OpenMatch.open(play, played++, relay, botGame),
        );
        latest = next.catch(() => undefined);
        return next;
      },
    };
    cleanup.defer('the match', async () => {
      await Promise.all([...lobby.people].map((person) => person.end('zerolag play has ended.')));
      await (await latest)?.close();
    });
    const answer = fromFiles(await filesOf(bundles));
    const onSocket: SiteRequest['onSocket'] = (socket, facing) => new Person(socket, facing, lobby);
    const { urls } = await cleanup.keep('the page', openSite({ host, port, answer, onSocket }));
    return { urls, close: cleanup.close };
  });
}
