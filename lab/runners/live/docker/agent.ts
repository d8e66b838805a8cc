// How the lab reaches the one process of a container: its calls travel on one gRPC stream. The lab and its agents are
// always the same build, so this is no public interface.
import { deserialize, serialize } from 'node:v8';
import { Client, credentials, Metadata } from '@grpc/grpc-js';
import type { Cleanup } from '../../../host/cleanup.ts';
import { connect } from '../../../host/remote.ts';
import { deferred } from '../../../host/waiting.ts';
import type { Kinds } from '../kinds.ts';

export const AGENT_PORT = 7000;
export const ROLES = ['relay', 'hop', 'player'] as const;
export type Role = (typeof ROLES)[number];

/** Messages are as `v8.serialize` writes them: recordings hold typed arrays and NaN, which JSON would lose. */
export const CALLS = { path: '/zerolag.agent.v2.Agent/Calls', serialize, deserialize };
/** Bundles, recordings and profiles are all larger than gRPC allows by default. */
export const UNLIMITED_MESSAGES = { 'grpc.max_receive_message_length': -1 };
/** In ms: for a container to start, and then for what it is to run. */
export const START_LIMIT = 120_000;

const CHANNEL = {
  ...UNLIMITED_MESSAGES,
  'grpc.enable_http_proxy': 0,
  'grpc.initial_reconnect_backoff_ms': 200,
  'grpc.max_reconnect_backoff_ms': 500,
  // The agent ends with the connection, so an idle one has to stay.
  'grpc.client_idle_timeout_ms': 2 ** 31 - 1,
};

export interface Agent extends Kinds {
  /** The container's IPv4 addresses, such as 172.18.0.2/16. */
  readonly cidrs: readonly string[];
  /** In ms since the epoch. Docker may run in a virtual machine, whose clock is not the lab's. */
  now(): Promise<number>;
}

/**
 * Waits for the container to start. `cleanup` ends the calls but not the connection, which does not keep the process
 * alive: agents that Compose started end with the lab's process, after its report is written.
 */
export async function reachAgent(role: Role, address: string, token: string, cleanup: Cleanup): Promise<Agent> {
  const client = new Client(address, credentials.createInsecure(), CHANNEL);
  const silent = (cause: string): Error => new Error(`the ${role} container does not answer: ${cause}`);
  await new Promise<void>((resolve, reject) =>
    client.waitForReady(Date.now() + START_LIMIT, (error) => (error ? reject(silent(error.message)) : resolve())),
  );
  const metadata = new Metadata();
  metadata.set('authorization', `Bearer ${token}`);
  const stream = client.makeBidiStreamRequest(CALLS.path, CALLS.serialize, CALLS.deserialize, metadata);
  const gone = deferred<Error>();
  stream.on('error', ({ message }) => gone.resolve(silent(message)));
  cleanup.defer(`the calls to the ${role} container`, () => stream.cancel());
  return connect({ post: (message) => stream.write(message), on: (hear) => stream.on('data', hear) }, gone.promise);
}
