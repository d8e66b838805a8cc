import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { LOOPBACK } from '../../../relay/internal.ts';
import { InputError } from '../../exit.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { packagePath } from '../../package-root.ts';
import { bundleGameTo } from '../../plan/games/index.ts';
import { bundleClient, type ClientBundles } from '../../runners/live/bundles.ts';
import { ISOLATING_HEADERS } from '../../runners/live/players/page-server.ts';
import { localRelay } from '../../runners/live/servers/relay.ts';
import { OpenMatch } from './open-match.ts';
import { type Lobby, Person } from './person.ts';
import type { PlayPlan } from './plan-play.ts';

export interface PlayServer {
  readonly url: string;
  close(): Promise<void>;
}

async function pageServer({ scripts }: ClientBundles): Promise<Server> {
  const read = (name: string): Promise<string> => readFile(packagePath('clients/instrumented/play', name), 'utf8');
  const files = new Map([
    ['/', { type: 'html', text: await read('page.html') }],
    ['/page.css', { type: 'css', text: await read('page.css') }],
    ['/page.js', { type: 'javascript', text: scripts.page }],
    ['/worker.js', { type: 'javascript', text: scripts.worker }],
  ]);
  return createServer(({ url = '', headers }, response) => {
    const file = isLoopback(headers.host) ? files.get(url.split('?')[0]) : undefined;
    const own = { 'Content-Type': `text/${file?.type ?? 'plain'}; charset=utf-8`, 'Cache-Control': 'no-store' };
    response.writeHead(file ? 200 : 404, { ...own, ...ISOLATING_HEADERS }).end(file?.text ?? 'Not found');
  });
}

/** Another site in the same browser can reach loopback too, under a name of its own. */
function isLoopback(host = ''): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
}

/** Serves the page on loopback, and hosts one match after another. Throws `InputError` if it cannot listen. */
export async function servePlay(play: PlayPlan, port: number, log: (line: string) => void): Promise<PlayServer> {
  const { path } = play.cell.game;
  const [game, page] = [path, packagePath('dist/clients/instrumented/play/page.js')].map((file) =>
    JSON.stringify(file),
  );
  const bundles = await bundleClient(path, `import { runPage } from ${page}; runPage(() => import(${game}));`);
  const server = await pageServer(bundles);
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on port ${port} (${error.code}). Give another --port, or 0 for a free one.`);
  });

  // Like the page, bots keep the code that the command started with, however the game is edited meanwhile.
  const cleanup = new Cleanup();
  const botGame = join(await cleanup.folder(), 'game.mjs');
  await bundleGameTo(play.cell.game.path, botGame);

  const relay = localRelay(LOOPBACK);
  let latest: Promise<OpenMatch | undefined> = Promise.resolve(undefined);
  let played = 0;
  const lobby: Lobby = {
    play,
    people: new Map(),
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
  const sockets = new WebSocketServer({
    server,
    path: '/lab',
    verifyClient: ({ origin, req: { headers } }, admit) =>
      admit(isLoopback(headers.host) && origin === `http://${headers.host}`, 403),
  }).on('connection', (socket) => new Person(socket, lobby));

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
      await Promise.all([...lobby.people.values()].map((person) => person.end('zerolag play has ended.')));
      await (await latest)?.close();
      await relay.close();
      await cleanup.close();
    },
  };
}
