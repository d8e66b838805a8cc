import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** They give the page `SharedArrayBuffer`, for the throttle's sleep, and a clock that ticks in 5 µs and not in 100. */
export const ISOLATING_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const PAGE =
  '<!doctype html><title>ZeroLag Lab</title><link rel="icon" href="data:,"><script type="module" src="page.js"></script>';

/** Serves a page with these scripts, on loopback. */
export async function servePage(scripts: { page: string; worker: string }): Promise<{ url: string; close(): void }> {
  const files = new Map([
    ['/', ['text/html', PAGE]],
    ['/page.js', ['text/javascript', scripts.page]],
    ['/worker.js', ['text/javascript', scripts.worker]],
  ]);
  const server = createServer((request, response) => {
    const [type, body] = files.get(request.url ?? '') ?? ['text/plain'];
    response.writeHead(body === undefined ? 404 : 200, {
      'Content-Type': `${type}; charset=utf-8`,
      ...ISOLATING_HEADERS,
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
