import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { type handleUnaryCall, Server, ServerCredentials, status } from '@grpc/grpc-js';
import type { AgentHandlers } from './generated/zerolag/agent/v1/Agent.ts';
import { AgentService, type Closable, type Part, pack, UNLIMITED_MESSAGES, unpack } from './protocol.ts';

/** An agent that no lab calls, because the lab refused its experiment, ends after this long. */
const WAIT_FOR_LAB_MS = 180_000;

type Methods = Closable & Record<string, (...args: unknown[]) => Promise<unknown>>;

function ownCidrs(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .flatMap(({ family, internal, cidr }) => (family === 'IPv4' && !internal && cidr ? [cidr] : []));
}

/** Serves `part` on `port`, and resolves when the lab has gone: its connection lasts as long as its process. */
export function serveAgent(part: Part, port: number, token: string | undefined): Promise<void> {
  let isCalled = false;
  const unary =
    <Request, Reply>(answer: (request: Request) => Promise<Reply>): handleUnaryCall<Request, Reply> =>
    ({ request, metadata }, done) => {
      if (token && metadata.get('authorization')[0] !== `Bearer ${token}`)
        return done({ code: status.UNAUTHENTICATED });
      isCalled = true;
      answer(request).then(
        (reply) => done(null, reply),
        (error: Error) => done({ code: status.ABORTED, details: error.message }),
      );
    };

  const opened = new Map<number, Methods>();
  let lastHandle = 0;
  const handlers: AgentHandlers = {
    Describe: unary(async () => ({ cidrs: ownCidrs(), now: Date.now() })),
    Prepare: unary(async (setUp) => pack(await part.prepare(unpack<never>(setUp)))),
    Open: unary(async (request) => {
      const { facts, methods } = await part.open(unpack<never>(request));
      opened.set(++lastHandle, methods as Methods);
      return { handle: lastHandle, facts: pack(facts) };
    }),
    Call: unary(async ({ handle, method, arguments: args }) => {
      const methods = opened.get(handle);
      if (!methods) throw new Error('it is closed');
      if (method === 'close') opened.delete(handle);
      return pack(await methods[method](...unpack<unknown[]>(args)));
    }),
  };

  const server = new Server(UNLIMITED_MESSAGES);
  server.addService(AgentService.service, handlers);
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return new Promise((resolve, reject) => {
    let connections = 0;
    setTimeout(() => isCalled || reject(new Error('No lab has called.')), WAIT_FOR_LAB_MS).unref();
    createServer({ noDelay: true }, (socket) => {
      connections++;
      socket.on('close', () => --connections === 0 && isCalled && resolve());
      injector.injectConnection(socket);
    })
      .on('error', reject)
      .listen(port, '0.0.0.0');
  });
}
