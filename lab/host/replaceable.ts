import { within } from './waiting.ts';

const CHECK_LIMIT = 10_000;

/** A process that matches share. It is started when first needed, and again once it is dead, so one crash costs one match. */
export class Replaceable<Process extends { close(): Promise<void> }> {
  private latest: Promise<Process | undefined> = Promise.resolve(undefined);
  private isClosed = false;

  constructor(
    private readonly start: () => Promise<Process>,
    private readonly isAlive: (process: Process) => Promise<boolean> | boolean,
  ) {}

  get(): Promise<Process> {
    if (this.isClosed) return Promise.reject(new Error('the runner is closed'));
    const next = this.latest.then((process) => this.keepOrReplace(process));
    this.latest = next.catch(() => undefined);
    return next;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await (await this.latest)?.close();
  }

  private async keepOrReplace(process: Process | undefined): Promise<Process> {
    if (!process) return this.start();
    const check = Promise.resolve(this.isAlive(process));
    if (await within(CHECK_LIMIT, 'no answer', check).catch(() => false)) return process;
    await process.close();
    return this.start();
  }
}
