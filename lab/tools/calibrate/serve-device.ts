import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { openSite, type Site } from '../../host/site.ts';
import { deferred } from '../../host/waiting.ts';
import { MAX_FRAME_RATE, type MeasuredDevice, measuredDeviceSchema } from '../../plan/devices/index.ts';
import { labScript } from '../../runners/live/bundles.ts';

const MAX_BODY_BYTES = 2048;

const PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>ZeroLag Lab</title><link rel="icon" href="data:,">
<body style="font: 1.25rem system-ui; margin: 2rem">Measuring this device. Keep the page in front for five seconds.`;

export interface DeviceServer extends Site {
  /** The first figures that were saved. */
  readonly measured: Promise<MeasuredDevice>;
}

async function figuresIn(request: IncomingMessage): Promise<MeasuredDevice | undefined> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return undefined;
  const sent = Object(await json(request).catch(() => undefined));
  return measuredDeviceSchema.safeParse({ ...sent, frameRate: Math.min(sent.frameRate, MAX_FRAME_RATE) }).data;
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
  const measured = deferred<MeasuredDevice>();
  /** A page that was reloaded still sends its figures, which nobody would see. Only the latest one's count. */
  let loads = 0;
  async function answer(path: string, response: ServerResponse, request: IncomingMessage): Promise<unknown> {
    if (path !== '/') return response.writeHead(404).end();
    if (request.method !== 'POST') {
      response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store' });
      return response.end(`${PAGE}<script>${script}; script.runDevicePage('?${++loads}');</script>`);
    }
    const figures = await figuresIn(request);
    if (!figures) return response.writeHead(400).end("these are not a device's figures");
    if (request.url?.split('?')[1] !== String(loads))
      return response.writeHead(409).end('the page has been opened again since');
    try {
      save(figures);
    } catch (error) {
      return response.writeHead(500).end(`${(error as Error).message} Mend that, and load this page again.`);
    }
    return response.end(JSON.stringify(figures), () => measured.resolve(figures));
  }
  // The secret keeps others from answering in the device's place.
  return { ...(await openSite({ host, port, isSecret: true, answer })), measured: measured.promise };
}
