import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MachineError } from '../exit.ts';
import { notify } from './notices.ts';
import { within } from './waiting.ts';

export interface Closable {
  close(): unknown;
}

/**
 * Ends what was started, the latest first. A step that fails, or takes longer than `limit` ms, becomes a warning: it
 * neither stops the other steps nor hides the error that led here.
 */
export class Cleanup {
  private readonly steps: (() => Promise<unknown>)[] = [];
  private closing: Promise<void> | undefined;

  constructor(
    private readonly limit = Number.POSITIVE_INFINITY,
    private readonly warn = notify,
  ) {}

  /** Runs `work`, and then cleans up, however it ended. */
  static async after<T>(work: (cleanup: Cleanup) => Promise<T>): Promise<T> {
    const cleanup = new Cleanup();
    return work(cleanup).finally(cleanup.close);
  }

  /** For what opens several things and hands on `cleanup.close`. It cleans up only if `open` throws. */
  static async onFailure<T>(open: (cleanup: Cleanup) => Promise<T>): Promise<T> {
    const cleanup = new Cleanup();
    return open(cleanup).catch(async (error) => {
      await cleanup.close();
      throw error;
    });
  }

  /** `what` names the thing that `end` ends. Once the clean-up has begun, it is ended at once. */
  defer(what: string, end: () => unknown): void {
    const step = (): Promise<unknown> =>
      within(this.limit, 'it did not end', Promise.resolve().then(end)).catch((error: Error) =>
        this.warn(`Cleaning up ${what} failed: ${error.message}`),
      );
    if (this.closing) void step();
    else this.steps.push(step);
  }

  /** Closes it in the end, also if it is still opening then. */
  keep<Opening extends Closable | Promise<Closable>>(what: string, opening: Opening): Opening {
    const opened = Promise.resolve<Closable>(opening).catch(() => null);
    this.defer(what, async () => (await opened)?.close());
    return opening;
  }

  /** A new temporary folder, which is removed in the end. */
  async folder(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), 'zerolag-')).catch(
      MachineError.saying(`The temporary folder ${tmpdir()} cannot be used. Set TMPDIR to another`),
    );
    this.defer(folder, () => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
    return folder;
  }

  /** It never rejects, and may be called again. */
  readonly close = (): Promise<void> => {
    this.closing ??= this.steps.reduceRight(async (later, step) => {
      await later;
      await step();
    }, Promise.resolve());
    return this.closing;
  };
}
