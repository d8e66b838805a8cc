import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** They give the page `SharedArrayBuffer`, for the throttle's sleep, and a clock that ticks in 5 µs and not in 100. */
export const ISOLATING_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const BLANK = '<!doctype html><title>ZeroLag Lab</title><link rel="icon" href="data:,">';

export interface Scripts {
  readonly page: string;
  readonly worker: string;
}

export interface PageServer {
  /** An empty page of the same origin. */
  readonly blankUrl: string;
  /** From now on serves these scripts. Returns the URL of the page that runs them. */
  offer(scripts: Scripts): string;
  close(): void;
}

/** Serves one window's pages, on loopback. */
export async function servePages(): Promise<PageServer> {
  const files = new Map([
    ['/blank', BLANK],
    ['/', `${BLANK}<script type="module" src="page.js"></script>`],
  ]);
  const server = createServer(({ url = '' }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    const headers = { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store', ...ISOLATING_HEADERS };
    response.writeHead(files.has(url) ? 200 : 404, headers).end(files.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    blankUrl: `${url}blank`,
    offer({ page, worker }) {
      files.set('/page.js', page).set('/worker.js', worker);
      return url;
    },
    close: () => server.close().closeAllConnections(),
  };
}
