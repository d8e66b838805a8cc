import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { InputError } from '../../exit.ts';
import { type MeasuredDevice, measuredDeviceSchema } from '../../plan/devices/index.ts';
import { labScript } from '../../runners/live/bundles.ts';

const MAX_BODY_BYTES = 2048;

const PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>ZeroLag Lab</title><link rel="icon" href="data:,">
<body style="font: 1.25rem system-ui; margin: 2rem">Measuring this device. Keep the page in front for five seconds.`;

export interface DeviceServer {
  /** One for each address that it listens on. They hold a secret, so that no one else on the network can answer. */
  readonly urls: readonly string[];
  /** The figures of the first device that opens one. */
  readonly measured: Promise<MeasuredDevice>;
  close(): void;
}

async function figuresIn(request: IncomingMessage): Promise<MeasuredDevice | undefined> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return undefined;
  return measuredDeviceSchema.safeParse(await json(request).catch(() => undefined)).data;
}

function hostsOf({ address }: AddressInfo): string[] {
  if (address !== '0.0.0.0' && address !== '::') return [address.includes(':') ? `[${address}]` : address];
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return own.filter(({ family }) => family === 'IPv4').map((each) => each.address);
}

/** Offers the page that measures a device. Throws `InputError` if it cannot listen there. */
export async function serveDevicePage(host: string, port: number): Promise<DeviceServer> {
  const page = `${PAGE}<script>${await labScript('device-page')}; script.runDevicePage();</script>`;
  const path = `/${randomBytes(4).toString('hex')}`;
  const server = createServer();
  const measured = new Promise<MeasuredDevice>((resolve) => {
    server.on('request', async (request, response) => {
      if (request.url !== path) return response.writeHead(404).end();
      if (request.method !== 'POST') return response.setHeader('Content-Type', 'text/html; charset=utf-8').end(page);
      const figures = await figuresIn(request);
      if (!figures) return response.writeHead(400).end("these are not a device's figures");
      return response.end(() => resolve(figures));
    });
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on ${host}, port ${port} (${error.code}). Give another --host or --port.`);
  });
  const address = server.address() as AddressInfo;
  const urls = hostsOf(address).map((name) => `http://${name}:${address.port}${path}`);
  return { urls, measured, close: () => server.close().closeAllConnections() };
}
