import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { InputError } from '../../exit.ts';
import { deferred } from '../../host/waiting.ts';
import { MAX_FRAME_RATE, type MeasuredDevice, measuredDeviceSchema } from '../../plan/devices/index.ts';
import { labScript } from '../../runners/live/bundles.ts';

const MAX_BODY_BYTES = 2048;

const PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>ZeroLag Lab</title><link rel="icon" href="data:,">
<body style="font: 1.25rem system-ui; margin: 2rem">Measuring this device. Keep the page in front for five seconds.`;

export interface DeviceServer {
  /** One for each address that it listens on. They hold a secret, so that no one else on the network can answer. */
  readonly urls: readonly string[];
  /** The first figures that were saved. */
  readonly measured: Promise<MeasuredDevice>;
  close(): void;
}

async function figuresIn(request: IncomingMessage): Promise<MeasuredDevice | undefined> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return undefined;
  const sent = Object(await json(request).catch(() => undefined));
  return measuredDeviceSchema.safeParse({ ...sent, frameRate: Math.min(sent.frameRate, MAX_FRAME_RATE) }).data;
}

function hostsOf({ address }: AddressInfo): string[] {
  if (address !== '0.0.0.0' && address !== '::') return [address.includes(':') ? `[${address}]` : address];
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return own.filter(({ family }) => family === 'IPv4').map((each) => each.address);
}

/**
 * Offers the page that measures a device. The page shows what `save` throws, and may then be loaded again. Throws
 * `InputError` if it cannot listen there.
 */
export async function serveDevicePage(
  host: string,
  port: number,
  save: (figures: MeasuredDevice) => void,
): Promise<DeviceServer> {
  const script = await labScript('device-page');
  const path = `/${randomBytes(4).toString('hex')}`;
  const measured = deferred<MeasuredDevice>();
  /** A page that was reloaded still sends its figures, which nobody would see. Only the latest one's count. */
  let loads = 0;
  const server = createServer(async (request, response) => {
    const [asked, load] = (request.url ?? '').split(/\/?(?:\?|$)/);
    if (asked !== path) return response.writeHead(404).end('Open the whole address that zerolag calibrate printed.');
    if (request.method !== 'POST') {
      response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store' });
      return response.end(`${PAGE}<script>${script}; script.runDevicePage('?${++loads}');</script>`);
    }
    const figures = await figuresIn(request);
    if (!figures) return response.writeHead(400).end("these are not a device's figures");
    if (load !== String(loads)) return response.writeHead(409).end('the page has been opened again since');
    try {
      save(figures);
    } catch (error) {
      return response.writeHead(500).end(`${(error as Error).message} Mend that, and load this page again.`);
    }
    return response.end(JSON.stringify(figures), () => measured.resolve(figures));
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on ${host}, port ${port} (${error.code}). Give another --host or --port.`);
  });
  const address = server.address() as AddressInfo;
  const urls = hostsOf(address).map((name) => `http://${name}:${address.port}${path}`);
  return { urls, measured: measured.promise, close: () => server.close().closeAllConnections() };
}
