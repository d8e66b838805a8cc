import { setTimeout as sleep } from 'node:timers/promises';

/** Ms since the epoch, on a clock that never jumps. */
export function epochNow(): number {
  return performance.timeOrigin + performance.now();
}

/** Rejects with `${what} within N s` unless `work` settles first. */
export async function within<T>(limit: number, what: string, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} within ${Math.round(limit / 100) / 10} s`)), limit);
  });
  try {
    return await Promise.race([work, expired]);
  } finally {
    clearTimeout(timer);
  }
}

export function sleepUntil(time: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.max(0, Math.ceil(time - epochNow())), undefined, { signal });
}
