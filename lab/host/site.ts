// The lab's pages for a browser: on loopback, or on the network behind a secret address.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { extname } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { type WebSocket, WebSocketServer } from 'ws';
import { InputError } from '../exit.ts';

/** On loopback they give a page `SharedArrayBuffer`, for the throttle's sleep, and a clock that ticks in 5 µs. */
const ISOLATING_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };
const LOOPBACK_NAME = /^(127(\.\d+){3}|\[::1\]|localhost)(:\d+)?$/;
const SECRET_BYTES = 8;

export interface SiteRequest {
  /** Loopback by default. */
  readonly host?: string | undefined;
  /** A free one by default. */
  readonly port?: number | undefined;
  /** The address holds a secret on loopback too. */
  readonly isSecret?: boolean;
  /** `path` starts at the site's own root, and has no query. */
  answer(path: string, response: ServerResponse, request: IncomingMessage): unknown;
  /** For a page's WebSocket to `lab`. `facing` is this machine's address at which the browser has reached it. */
  onSocket?(socket: WebSocket, facing: string): void;
}

export interface Site {
  /** Of its root, for each address that it listens on. Loopback comes last. */
  readonly urls: readonly string[];
  close(): void;
}

/** An `answer` that serves these texts by their paths, as they are at the time. */
export function fromFiles(files: ReadonlyMap<string, string>): SiteRequest['answer'] {
  return (path, response) => {
    const type = `${TYPES[extname(path)] ?? 'text/html'}; charset=utf-8`;
    const headers = { 'Content-Type': type, 'Cache-Control': 'no-store', ...ISOLATING_HEADERS };
    response.writeHead(files.has(path) ? 200 : 404, headers).end(files.get(path) ?? 'Not found');
  };
}

const inUrl = (address: string): string => (isIPv6(address) ? `[${address}]` : address);

function hostsOf({ address }: AddressInfo): string[] {
  if (address !== '0.0.0.0' && address !== '::') return [inUrl(address)];
  return Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses.filter(({ family }) => family === 'IPv4'))
    .sort((one, other) => Number(one.internal) - Number(other.internal))
    .map((each) => each.address);
}

/** Throws `InputError` if it cannot listen there. */
export async function openSite({ host = '127.0.0.1', port = 0, ...site }: SiteRequest): Promise<Site> {
  const server = createServer();
  await once(server.listen(port, host), 'listening').catch(({ code }) => {
    const remedy = ['EADDRINUSE', 'EACCES'].includes(code)
      ? 'Give another --port, or 0 for a free one.'
      : "Give --host one of this machine's addresses, or 0.0.0.0 for all of them.";
    throw new InputError(`Cannot listen on ${host}, port ${port} (${code}). ${remedy}`);
  });
  const address = server.address() as AddressInfo;
  const isOpenToAll = !site.isSecret && LOOPBACK_NAME.test(inUrl(address.address));
  const root = isOpenToAll ? '' : `/${randomBytes(SECRET_BYTES).toString('hex')}`;

  function pathOf({ url = '', headers }: IncomingMessage): string | undefined {
    // Another site in the same browser can reach loopback too, under a name of its own.
    if (isOpenToAll && !LOOPBACK_NAME.test(headers.host ?? '')) return undefined;
    const path = url.split('?')[0].replace(/\/+/g, '/');
    return `${path}/`.toLowerCase().startsWith(`${root}/`) ? path.slice(root.length) : undefined;
  }

  server.on('request', (request, response) => {
    const path = pathOf(request);
    if (path === undefined) response.writeHead(404).end('Open the whole address that zerolag printed.');
    else if (path === '') response.writeHead(308, { Location: `${root}/${request.url?.slice(root.length)}` }).end();
    else site.answer(path, response, request);
  });
  const sockets = new WebSocketServer({
    server,
    verifyClient: ({ origin, req }, admit) =>
      admit(Boolean(site.onSocket) && pathOf(req) === '/lab' && origin === `http://${req.headers.host}`, 403),
  }).on('connection', (socket, request) => {
    // `close` follows every error.
    socket.on('error', () => {});
    site.onSocket?.(socket, (request.socket.localAddress as string).replace(/^::ffff:/, ''));
  });
  return {
    urls: hostsOf(address).map((name) => `http://${name}:${address.port}${root}/`),
    close() {
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}

/** For the terminal: the addresses of one page, and a QR code of the first if a phone can reach it. */
export function invitationTo(urls: readonly string[]): string {
  const reachable = urls.filter((url) => !LOOPBACK_NAME.test(new URL(url).host));
  if (reachable.length === 0) {
    return `${urls[0]}\nOnly this computer reaches that. For a phone on your network, add --host 0.0.0.0.`;
  }
  const [first, ...others] = reachable;
  const rest = others.length > 0 ? [`On this computer's other networks: ${others.join(' ')}`] : [];
  return [first, renderUnicodeCompact(first, { border: 2 }), ...rest].join('\n');
}
