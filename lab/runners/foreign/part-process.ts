// A part in a process of its own. A script that spins cannot hang the lab from there, and the process cleans up after
// itself however the lab ends: Ctrl-C does not reach it, and it outlives `kill -9`.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../package-root.ts';

/** In ms. */
const TIME_TO_END = 5000;

type Call = { id: number; method: string; args: unknown[] };
type Reply = { id: number; value: unknown } | { id: number; error: string };
type Methods<Part> = { [Name in keyof Part]: (...args: never[]) => Promise<unknown> };

/** Starts the module `name` of this folder, with a temporary folder that ends with it. */
export function spawnPart<Part extends Methods<Part>>(
  name: string,
  methods: readonly (keyof Part & string)[],
): { part: Part; close(): Promise<void> } {
  const scratch = mkdtempSync(join(tmpdir(), 'zerolag-'));
  const child = fork(packagePath('dist/lab/runners/foreign', `${name}.js`), [scratch], {
    execArgv: ['--enable-source-maps'],
    serialization: 'advanced',
    detached: true,
    // What a script prints must not mix with the lab's results.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit');
  const died = exited.then(([code, signal]) => {
    throw new Error(`the lab's ${name} ended (${signal ?? `exit code ${code}`})`);
  });
  died.catch(() => {});
  const waiting = new Map<number, (reply: Reply) => void>();
  child.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));

  async function call(method: string, args: unknown[]): Promise<unknown> {
    const id = waiting.size;
    const replied = new Promise<Reply>((resolve) => waiting.set(id, resolve));
    // If it cannot be sent, `died` says why.
    child.send({ id, method, args } satisfies Call, () => {});
    const reply = await Promise.race([replied, died]);
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  }

  async function close(): Promise<void> {
    if (child.connected) child.disconnect();
    const timer = setTimeout(() => child.kill('SIGKILL'), TIME_TO_END);
    await exited.finally(() => clearTimeout(timer));
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  const entries = methods.map((method) => [method, (...args: unknown[]) => call(method, args)]);
  return { part: Object.fromEntries(entries), close };
}

/** In the part's process: its temporary folder. */
export const scratchFolder = (): string => process.argv[2];

/** In the part's process: answers the lab until it lets go, then runs `end` and exits. */
export function servePart<Part extends Methods<Part>>(part: Part, end: () => Promise<unknown>): void {
  process.on('message', async ({ id, method, args }: Call) => {
    const reply: Reply = await part[method as keyof Part](...(args as never[])).then(
      (value) => ({ id, value }),
      (error: Error) => ({ id, error: error.message }),
    );
    process.send?.(reply, () => {});
  });
  const leave = async (): Promise<void> => {
    await end().catch(() => {});
    rmSync(scratchFolder(), { recursive: true, force: true, maxRetries: 5 });
    process.exit();
  };
  process.on('disconnect', leave).on('SIGTERM', leave);
  if (!process.connected) leave();
}
