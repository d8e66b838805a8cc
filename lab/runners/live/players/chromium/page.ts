import type { LabPage, PageReport, Span } from '../../../../../clients/internal.ts';
import { sleepUntil } from '../../../../host/waiting.ts';
import { type ClientPage, readPageReport, type WatchedPage } from '../page.ts';
import type { HungBotWatch } from './hung-bot.ts';
import type { LabWindow } from './windows.ts';
import type { WorkerProfiler } from './worker-profiler.ts';
import { threadTime } from './worker-threads.ts';

declare const lab: LabPage;

type Watched = Omit<WatchedPage, keyof PageReport>;

/** The lab's end of the page in a window. `thread` is its Worker's, in /proc. */
export function chromiumPage(
  { page, release }: LabWindow,
  measured: Span,
  thread: string | undefined,
  profiler: WorkerProfiler | undefined,
  hungBot: HungBotWatch | undefined,
): ClientPage {
  const finishing = new AbortController();
  /** Both its threads have answered to the end. */
  let isSound = false;
  let watched: Promise<Watched> | undefined;

  /** Reads the Worker from outside, over the measured time. */
  async function watch(origin: number): Promise<Watched> {
    const until = (at: number): Promise<void> => sleepUntil(origin + at, finishing.signal).catch(() => {});
    // Starting the profiler stalls the Worker, which must not fall in the measured time.
    await profiler?.start();
    await until(measured.from);
    const before = thread && (await threadTime(thread));
    await until(measured.to);
    const after = thread && (await threadTime(thread));
    return {
      simulatorThread:
        before && after ? { running: after.running - before.running, queued: after.queued - before.queued } : null,
      profile: (await profiler?.stop()) ?? null,
    };
  }

  return {
    async next() {
      const notice = page.evaluate(() => lab.next()).catch(explain);
      return JSON.parse(await (hungBot?.unless(notice) ?? notice));
    },
    async tell(order) {
      if (order.kind === 'start') {
        watched = watch(order.origin);
        watched.catch(() => {});
      }
      await page.evaluate((told) => lab.tell(told), order).catch(explain);
    },
    async finish() {
      finishing.abort();
      const finished = page.evaluate(() => lab.finish()).catch(explain);
      const report = readPageReport(await (hungBot?.unless(finished) ?? finished));
      // A Worker that is stuck would not hand over its profile either.
      isSound = report.lateness.simulator !== null;
      return { ...report, simulatorThread: null, profile: null, ...(isSound && (await watched)) };
    },
    close() {
      finishing.abort();
      hungBot?.close();
      return release(isSound);
    },
  };
}

function explain(error: Error): never {
  if (/crashed/i.test(error.message)) throw new Error("its page's process died");
  if (/closed/i.test(error.message)) throw new Error('its browser is gone');
  throw new Error(error.message.replace(/^page\.evaluate: /, ''));
}
