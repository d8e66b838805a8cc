import { credentials, Metadata, type requestCallback, status } from '@grpc/grpc-js';
import type { AgentClient } from './generated/zerolag/agent/v1/Agent.ts';
import type { Description__Output } from './generated/zerolag/agent/v1/Description.ts';
import type { Opened__Output } from './generated/zerolag/agent/v1/Opened.ts';
import type { Value__Output } from './generated/zerolag/agent/v1/Value.ts';
import { AgentService, type Part, pack, type Role, UNLIMITED_MESSAGES, unpack } from './protocol.ts';

const START_MS = 120_000;
const CHANNEL = {
  ...UNLIMITED_MESSAGES,
  'grpc.enable_http_proxy': 0,
  'grpc.initial_reconnect_backoff_ms': 200,
  'grpc.max_reconnect_backoff_ms': 500,
  // The agent ends with the connection, so an idle one has to stay.
  'grpc.client_idle_timeout_ms': 2 ** 31 - 1,
};

type FoundBy<P extends Part> = P extends Part<never, infer Found> ? Found : never;
type OpenedBy<P extends Part> = Awaited<ReturnType<P['open']>>;

/** The lab's end of a container's `Part`. An idle connection does not keep the process alive. */
export class Agent<P extends Part = Part> {
  private readonly client: AgentClient;

  constructor(
    private readonly role: Role,
    address: string,
    private readonly token = '',
  ) {
    this.client = new AgentService(address, credentials.createInsecure(), CHANNEL);
  }

  /** Waits for the container to start. */
  describe(): Promise<Description__Output> {
    const deadline = Date.now() + START_MS;
    return this.ask((done) => this.client.describe({}, this.metadata({ waitForReady: true }), { deadline }, done));
  }

  async prepare(setUp: Parameters<P['prepare']>[0]): Promise<FoundBy<P>> {
    const deadline = Date.now() + START_MS;
    return unpack<FoundBy<P>>(
      await this.ask<Value__Output>((done) => this.client.prepare(pack(setUp), this.metadata(), { deadline }, done)),
    );
  }

  /** `names` are the methods that are to be called. The conductor gives each call its deadline. */
  async open<Name extends keyof OpenedBy<P>['methods'] & string>(
    request: Parameters<P['open']>[0],
    names: readonly Name[],
  ): Promise<{ facts: OpenedBy<P>['facts']; methods: Pick<OpenedBy<P>['methods'], Name> }> {
    const { handle, facts } = await this.ask<Opened__Output>((done) =>
      this.client.open(pack(request), this.metadata(), done),
    );
    const call = async (method: string, args: unknown[]): Promise<unknown> =>
      unpack(
        await this.ask<Value__Output>((done) =>
          this.client.call({ handle, method, arguments: pack(args) }, this.metadata(), done),
        ),
      );
    const methods = Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => call(name, args)]));
    return { facts: unpack(facts), methods: methods as Pick<OpenedBy<P>['methods'], Name> };
  }

  close(): void {
    this.client.close();
  }

  private metadata(options = {}): Metadata {
    const metadata = new Metadata(options);
    metadata.set('authorization', `Bearer ${this.token}`);
    return metadata;
  }

  private ask<Reply>(send: (done: requestCallback<Reply>) => unknown): Promise<Reply> {
    return new Promise((resolve, reject) =>
      send((error, reply) => {
        if (!error) return resolve(reply as Reply);
        const isOwnError = error.code === status.ABORTED;
        reject(new Error(isOwnError ? error.details : `the ${this.role} container does not answer: ${error.message}`));
      }),
    );
  }
}
