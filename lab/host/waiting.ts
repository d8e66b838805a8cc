import { setTimeout as sleep } from 'node:timers/promises';

/** Ms since the epoch, on a clock that never jumps. */
export function epochNow(): number {
  return performance.timeOrigin + performance.now();
}

export function sleepUntil(time: number, signal?: AbortSignal): Promise<void> {
  return sleep(Math.max(0, Math.ceil(time - epochNow())), undefined, { signal });
}

/** Rejects with `${what} within N s` unless `work` settles first. `limit` is in ms, and may be infinite. */
export async function within<T>(limit: number, what: string, work: T | Promise<T>): Promise<T> {
  if (limit === Number.POSITIVE_INFINITY) return work;
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} within ${Math.round(limit / 100) / 10} s`)), limit);
  });
  return Promise.race([work, expired]).finally(() => clearTimeout(timer));
}

export interface Deferred<T> {
  readonly promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

/** Node 20 lacks `Promise.withResolvers`. Nobody need wait for this one's rejection. */
export function deferred<T = void>(): Deferred<T> {
  let settle!: Omit<Deferred<T>, 'promise'>;
  const promise = new Promise<T>((resolve, reject) => {
    settle = { resolve, reject };
  });
  promise.catch(() => {});
  return { promise, ...settle };
}

/** Keeps the first of the things that go wrong, which the later ones mostly follow from. */
export class FirstFailure {
  private readonly first = deferred<never>();
  /** Rejects with it. */
  readonly happened = this.first.promise;
  readonly report = this.first.reject;

  /** The work's result, unless there is a failure first. */
  unless<T>(work: T | Promise<T>): Promise<T> {
    return Promise.race([this.happened, work]);
  }
}
