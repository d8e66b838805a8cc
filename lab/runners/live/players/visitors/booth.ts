import { EventEmitter, once } from 'node:events';
import { fromFiles, openSite } from '../../../../host/site.ts';
import { labScript } from '../../bundles.ts';
import { BLANK } from '../page-server.ts';
import { Visitor } from './visitor.ts';

const WAITING_PAGE = `${BLANK}<html lang="en"><meta name="viewport" content="width=device-width">
<body style="font: 1.25rem system-ui; margin: 2rem"><h1 style="font-size: 1.5rem">ZeroLag Lab</h1>
<p role="status"></p><script src="visitor.js"></script><script>script.runVisitorPage()</script>`;
/** `loaded` settles once the game's module has run, or has thrown. */
const MATCH_PAGE = `${BLANK}<script>var loaded = import('./page.js')</script>`;

/** An address at which one browser waits for matches. Whichever has opened it last has the place. */
export interface Booth {
  readonly urls: readonly string[];
  /** Who is there now. */
  readonly visitor: Visitor | undefined;
  /** Who is there, or comes within `limit` ms and before the signal. */
  awaitVisitor(limit: number, signal?: AbortSignal): Promise<Visitor | undefined>;
  close(): Promise<void>;
}

/** Throws `InputError` if it cannot listen on `host`. */
export async function openBooth(host?: string): Promise<Booth> {
  const files = new Map([
    ['/', WAITING_PAGE],
    ['/visitor.js', await labScript('visitor-page')],
    ['/match', MATCH_PAGE],
  ]);
  const arrivals = new EventEmitter();
  let latest: Visitor | undefined;
  const present = (): Visitor | undefined => (latest?.isGone ? undefined : latest);
  const site = await openSite({
    host,
    isSecret: true,
    answer: fromFiles(files),
    onSocket(socket, facing) {
      latest?.dismiss('This address has been opened on another page.');
      latest = new Visitor(socket, facing, ({ page, worker }) => files.set('/page.js', page).set('/worker.js', worker));
      arrivals.emit('arrival');
    },
  });
  return {
    urls: site.urls,
    get visitor() {
      return present();
    },
    async awaitVisitor(limit, signal) {
      if (present() || signal?.aborted) return present();
      const waited = new AbortController();
      const stop = (): void => waited.abort();
      const timer = setTimeout(stop, limit);
      signal?.addEventListener('abort', stop, { signal: waited.signal });
      await once(arrivals, 'arrival', { signal: waited.signal }).catch(() => {});
      clearTimeout(timer);
      stop();
      return present();
    },
    async close() {
      await latest?.dismiss('The run is over. You can close this page.');
      site.close();
    },
  };
}
