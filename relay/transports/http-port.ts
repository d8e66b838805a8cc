import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Address, Certificate } from '../options.ts';

/** A port that is open, and the way to close it. */
export interface Listener {
  readonly address: Address;
  close(): Promise<void> | void;
}

export async function listenHttp(
  { host, port }: Address,
  tls: Certificate | undefined,
  onRequest: RequestListener,
): Promise<Listener & { server: Server }> {
  const server = tls ? createTlsServer(tls, onRequest) : createServer(onRequest);
  await once(server.listen(port, host), 'listening');
  const close = async (): Promise<void> => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
  return { server, address: { host, port: (server.address() as AddressInfo).port }, close };
}
