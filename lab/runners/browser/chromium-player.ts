import type { LabPage, PageReport, PlayerNotice, PlayerOrder, Span } from '../../../clients/internal.ts';
import { sleepUntil } from '../../host/waiting.ts';
import type { LabWindow } from './lab-window.ts';
import type { OpenPlayer, PlayerReport } from './stage.ts';
import type { WorkerProfiler } from './worker-profiler.ts';
import { threadTime } from './worker-threads.ts';

declare const lab: LabPage;

type Watched = Pick<PlayerReport, 'simulatorThread' | 'profile'>;

/** The lab's end of one page. */
export class ChromiumPlayer implements OpenPlayer {
  private readonly finishing = new AbortController();
  /** Both its threads have answered to the end. */
  private isSound = false;
  private watched: Promise<Watched> | undefined;

  /** `thread` is the Worker's, in /proc. */
  constructor(
    private readonly window: LabWindow,
    private readonly measured: Span,
    private readonly thread: string | undefined,
    private readonly profiler: WorkerProfiler | undefined,
  ) {}

  async next(): Promise<PlayerNotice> {
    return JSON.parse(await this.window.page.evaluate(() => lab.next()).catch(explain));
  }

  async tell(order: PlayerOrder): Promise<void> {
    if (order.kind === 'start') {
      this.watched = this.watch(order.origin);
      this.watched.catch(() => {});
    }
    await this.window.page.evaluate((told) => lab.tell(told), order).catch(explain);
  }

  async finish(): Promise<PlayerReport> {
    this.finishing.abort();
    const text = await this.window.page.evaluate(() => lab.finish()).catch(explain);
    const report: PageReport = JSON.parse(text, (_, value) =>
      Array.isArray(value?.bytes) ? Uint8Array.from(value.bytes) : value,
    );
    // A Worker that is stuck would not hand over its profile either.
    this.isSound = report.lateness.simulator !== null;
    const watched = this.isSound ? await this.watched : undefined;
    return { ...report, simulatorThread: null, profile: null, ...watched };
  }

  close(): Promise<void> {
    this.finishing.abort();
    return this.window.release(this.isSound);
  }

  /** Reads the Worker from outside, over the measured time. */
  private async watch(origin: number): Promise<Watched> {
    const { thread, profiler, measured } = this;
    const until = (at: number): Promise<void> => sleepUntil(origin + at, this.finishing.signal).catch(() => {});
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
}

function explain(error: Error): never {
  if (/crashed/i.test(error.message)) throw new Error("its page's process died");
  if (/closed/i.test(error.message)) throw new Error('its browser is gone');
  throw new Error(error.message.replace(/^page\.evaluate: /, ''));
}
