import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { sum } from 'd3-array';
import type { Address } from '../../../../../netem/index.ts';
import { destinationOf, endpointOf } from '../../../../plan/destination.ts';
import type { Bytes } from '../../foreign-record.ts';
import { asksForWorker, isPlainScript, PLAIN_SCRIPT, sendWithPrelude } from './worker-script.ts';

/** A tunnel to this name sends back what it gets, for the lab to time the link. */
export const ECHO = 'echo.invalid:7';
/** A request for a tunnel with this header opens none: it says where the player's QUIC packets are to go. */
export const QUIC_HEADER = 'zerolag-quic';

const ESTABLISHED = 'HTTP/1.1 200 Connection Established\r\n\r\n';
const SOCKET = { noDelay: true, autoSelectFamily: true };

/**
 * The HTTP proxy at the server's end of one player's link. A browser that is told to use the link as its proxy sends it
 * every request, whatever host and port the page names. Only this machine is reached from here.
 */
export class Gateway {
  readonly tunnels = new Set<string>();
  readonly refused = new Set<string>();
  private readonly sockets = new Set<Socket>();
  private readonly closed = { up: 0, down: 0 };
  private readonly agent = new Agent({ keepAlive: true, ...SOCKET });
  // Under an outage a request may take any time.
  private readonly server = createServer({ noDelay: true, requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 })
    .on('connection', (socket) => this.count(socket))
    .on('request', (asked, response) => this.forward(asked, response))
    .on('connect', (asked, socket, head) => this.tunnel(asked, socket as Socket, head));

  /** `workerPrelude` goes before the script of each Worker. */
  constructor(
    private readonly workerPrelude: string | null = null,
    private readonly leadQuicTo?: (destination: Address) => void,
  ) {}

  async listen(host: string): Promise<Address> {
    await once(this.server.listen(0, host), 'listening');
    return { host, port: (this.server.address() as AddressInfo).port };
  }

  /** So far, with the headers of HTTP and WebSocket, and without the echo. */
  bytes(): Bytes {
    return {
      up: this.closed.up + sum(this.sockets, (socket) => socket.bytesRead),
      down: this.closed.down + sum(this.sockets, (socket) => socket.bytesWritten),
    };
  }

  close(): void {
    this.server.close();
    this.agent.destroy();
    for (const socket of this.sockets) socket.destroy();
  }

  private count(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => {});
    socket.on('close', () => {
      if (!this.sockets.delete(socket)) return;
      this.closed.up += socket.bytesRead;
      this.closed.down += socket.bytesWritten;
    });
  }

  private admit(text: string): Address | null {
    if (!URL.canParse(text)) return null;
    const destination = destinationOf(new URL(text));
    if (!destination) this.refused.add(endpointOf(new URL(text)));
    return destination;
  }

  private forward(asked: IncomingMessage, response: ServerResponse): void {
    const { url = '', method } = asked;
    const destination = this.admit(url);
    if (!destination) return void response.writeHead(403).end();
    const { 'proxy-connection': _, ...headers } = asked.headers;
    const path = url.replace(/^\w+:\/\/[^/]*/, '');
    const prelude = asksForWorker(asked) ? this.workerPrelude : null;
    if (prelude) Object.assign(headers, PLAIN_SCRIPT);
    const onward = request({ ...destination, method, path, headers, agent: this.agent }, (answer) => {
      if (prelude && isPlainScript(answer))
        return sendWithPrelude(prelude, answer, response).catch(() => response.destroy());
      response.writeHead(answer.statusCode ?? 502, answer.rawHeaders).flushHeaders();
      pipeline(answer, response, () => {});
    });
    // The page meets a broken connection, as it would without a proxy.
    onward.on('error', () => response.destroy());
    response.on('close', () => response.writableFinished || onward.destroy());
    asked.pipe(onward);
  }

  private tunnel({ url: target = '', headers }: IncomingMessage, socket: Socket, head: Buffer): void {
    if (target === ECHO) {
      this.sockets.delete(socket);
      socket.write(ESTABLISHED);
      return void socket.pipe(socket);
    }
    const destination = this.admit(`http://${target}`);
    if (!destination) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    if (headers[QUIC_HEADER]) {
      this.sockets.delete(socket);
      this.leadQuicTo?.(destination);
      return void socket.end(ESTABLISHED);
    }
    this.tunnels.add(target);
    const onward = connect({ ...destination, ...SOCKET }, () => {
      socket.write(ESTABLISHED);
      onward.write(head);
      pipeline(socket, onward, socket, () => {});
    });
    onward.on('error', () => socket.destroy());
  }
}
