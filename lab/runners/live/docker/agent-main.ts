// The one process of a container. It ends when the lab has gone, and whatever it started ends with the container.
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { Server, ServerCredentials, type ServerDuplexStream, status } from '@grpc/grpc-js';
import { serve } from '../../../host/remote.ts';
import { KINDS } from '../kinds.ts';
import { AGENT_PORT, type Agent, CALLS, UNLIMITED_MESSAGES } from './agent.ts';

/** An agent that no lab calls, because the lab refused its experiment, ends after this long. */
const WAIT_FOR_LAB_MS = 180_000;

const token = process.env.ZEROLAG_AGENT_TOKEN;
let isCalled = false;
let connections = 0;

function answer(stream: ServerDuplexStream<unknown, unknown>): void {
  if (token && stream.metadata.get('authorization')[0] !== `Bearer ${token}`) {
    stream.emit('error', { code: status.UNAUTHENTICATED });
    return;
  }
  isCalled = true;
  const cidrs = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .flatMap(({ family, internal, cidr }) => (family === 'IPv4' && !internal && cidr ? [cidr] : []));
  const agent: Agent = { ...KINDS, cidrs, now: async () => Date.now() };
  serve(agent, { post: (message) => stream.write(message), on: (hear) => stream.on('data', hear) });
}

const server = new Server(UNLIMITED_MESSAGES);
server.register(CALLS.path, answer, CALLS.serialize, CALLS.deserialize, 'bidi');
const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
// The lab's connection lasts as long as its process.
createServer({ noDelay: true }, (socket) => {
  connections++;
  socket.on('close', () => --connections === 0 && isCalled && process.exit());
  injector.injectConnection(socket);
}).listen(AGENT_PORT, '0.0.0.0');

setTimeout(() => {
  if (!isCalled) throw new Error('No lab has called.');
}, WAIT_FOR_LAB_MS);
