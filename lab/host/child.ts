// A module in a process of its own. Code that spins there cannot hang the lab, and the process cleans up after itself
// however the lab ends: Ctrl-C does not reach it, and it outlives `kill -9`.
import { fork, type Serializable } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { Cleanup } from './cleanup.ts';
import { connect, serve } from './remote.ts';

/** In ms. */
const TIME_TO_END = 5000;

/** Starts the module at `path`, which calls `serveParent`. `name` is for messages. */
export function startChild<Api>(name: string, path: string): Promise<Api & { close(): Promise<void> }> {
  return Cleanup.onFailure(async (cleanup) => {
    const child = fork(path, [await cleanup.folder()], {
      execArgv: ['--enable-source-maps'],
      serialization: 'advanced',
      detached: true,
      // What it prints must not mix with the lab's results.
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    const gone = once(child, 'exit').then(
      ([code, signal]) => new Error(`${name} ended (${signal ?? `exit code ${code}`})`),
      (error: Error) => error,
    );
    cleanup.defer(name, async () => {
      if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill('SIGKILL'), TIME_TO_END);
      await gone.finally(() => clearTimeout(timer));
    });
    // If a message cannot be sent, `gone` says why.
    const post = (message: unknown): unknown => child.send(message as Serializable, () => {});
    const api = await connect<Api>({ post, on: (listener) => child.on('message', listener) }, gone);
    return { ...api, close: cleanup.close };
  });
}

/** In the child: a temporary folder that ends with it. */
export const childFolder = (): string => process.argv[2];

/** In the child: answers the lab until it lets go, then runs `end` and exits. */
export function serveParent<Api extends object>(api: Api, end: () => Promise<unknown>): void {
  serve(api, {
    post: (message) => process.send?.(message, () => {}),
    on: (listener) => process.on('message', listener),
  });
  const leave = async (): Promise<void> => {
    await end().catch(() => {});
    rmSync(childFolder(), { recursive: true, force: true, maxRetries: 5 });
    process.exit();
  };
  process.on('disconnect', leave).on('SIGTERM', leave);
  if (!process.connected) leave();
}
