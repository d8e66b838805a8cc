import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { LinkAchieved } from '../achieved.ts';
import { clock } from './clock.ts';
import type { ProxyOptions } from './forwarder.ts';
import type { Command, Ports, Reply, Request } from './socket-thread.ts';

/** A `Link` on real sockets. Its methods mean what the link's do; at `lift`, it releases a stream's held data. */
export interface Proxy extends Ports {
  /** Rejects if the proxy's thread dies, and never settles otherwise. */
  readonly crashed: Promise<never>;
  impair(): Promise<void>;
  /** The origin is on the clock `performance.timeOrigin + performance.now()`. */
  start(originEpochMs: number): Promise<void>;
  lift(): Promise<void>;
  achieved(): Promise<LinkAchieved>;
  /** Drops what is held. It may be called again. */
  close(): Promise<void>;
}

/** The thread that the proxies of this process share. It runs while one of them is open. */
class SocketThread {
  private static shared: SocketThread | null = null;
  readonly crashed: Promise<never>;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private failure: Error | null = null;
  private lastId = 0;
  private users = 0;

  private constructor() {
    // The thread starts from the build, also where this file runs as source.
    const manifest = createRequire(import.meta.url).resolve('zerolag-lab/package.json');
    this.worker = new Worker(join(manifest, '../dist/netem/proxy/socket-thread.js'), { execArgv: [] });
    this.worker.on('message', (reply: Reply) => this.settle(reply));
    this.crashed = new Promise((_, reject) => this.worker.on('error', (error) => reject(this.fail(error))));
    this.crashed.catch(() => {});
  }

  static join(): { thread: SocketThread; proxy: number } {
    SocketThread.shared ??= new SocketThread();
    const thread = SocketThread.shared;
    thread.users++;
    return { thread, proxy: ++thread.lastId };
  }

  async leave(): Promise<void> {
    if (--this.users > 0) return;
    this.fail(new Error('it is closed'));
    await this.worker.terminate();
  }

  call<T>(proxy: number, command: Command): Promise<T> {
    if (this.failure) return Promise.reject(this.failure);
    const request: Request = { id: ++this.lastId, proxy, command };
    return new Promise((resolve, reject) => {
      this.worker.postMessage(request);
      this.waiting.set(request.id, { resolve, reject });
    });
  }

  private settle(reply: Reply): void {
    const caller = this.waiting.get(reply.id);
    this.waiting.delete(reply.id);
    if ('error' in reply) caller?.reject(Object.assign(new Error(reply.error.message), { code: reply.error.code }));
    else caller?.resolve(reply.value);
  }

  private fail(cause: Error): Error {
    if (SocketThread.shared === this) SocketThread.shared = null;
    this.failure ??= new Error(`The proxy has stopped: ${cause.message}`, { cause });
    for (const { reject } of this.waiting.values()) reject(this.failure);
    this.waiting.clear();
    return this.failure;
  }
}

/** Forwards `listen` to `to` through a link. It is perfect until `impair()`. */
export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  const { thread, proxy } = SocketThread.join();
  const ports = await thread.call<Ports>(proxy, { name: 'open', options }).catch(async (error: unknown) => {
    await thread.leave();
    throw error;
  });
  let closing: Promise<void> | undefined;
  return {
    ...ports,
    crashed: thread.crashed,
    impair: () => thread.call(proxy, { name: 'impair' }),
    start(originEpochMs: number): Promise<void> {
      const origin = originEpochMs - (performance.timeOrigin + performance.now()) + clock();
      return thread.call(proxy, { name: 'start', origin });
    },
    lift: () => thread.call(proxy, { name: 'lift' }),
    achieved: () => thread.call(proxy, { name: 'achieved' }),
    close(): Promise<void> {
      // A thread that died has no sockets left to close.
      const leave = (): Promise<void> => thread.leave();
      closing ??= thread.call(proxy, { name: 'close' }).then(leave, leave);
      return closing;
    },
  };
}
